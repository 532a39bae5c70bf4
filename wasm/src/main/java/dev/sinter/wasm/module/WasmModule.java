package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A module, section by section as the binary format has it. Function bodies, data and custom sections stay as slices
 * of the input.
 *
 * @param dataCount the content of the data count section, if there is one
 */
public record WasmModule(
        List<DefinedType> types,
        List<Import> imports,
        List<Function> functions,
        List<Table> tables,
        List<MemoryType> memories,
        List<ExternalType.Tag> tags,
        List<Global> globals,
        List<Export> exports,
        OptionalInt start,
        List<ElementSegment> elements,
        OptionalInt dataCount,
        List<DataSegment> data,
        List<CustomSection> customSections) {

    public record Import(String module, String name, ExternalType type) {}

    public record Function(int typeIndex, Code code) {}

    public record Table(TableType type, @Nullable Code initializer) {}

    public record Global(GlobalType type, Code initializer) {}
}
