package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.MemoryType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Decodes a module or an object file, and refuses it if its sections are not well-formed. It does not decode the
 * instructions of functions, or check that indices and types make sense: that is the validator's job.
 */
public final class ModuleReader {
    /** Starts a table that has an initialiser; a zero byte follows. */
    static final int INITIALIZED_TABLE = 0x40;

    private final List<DefinedType> types = new ArrayList<>();
    private final List<WasmModule.Import> imports = new ArrayList<>();
    private final List<WasmModule.Function> functions = new ArrayList<>();
    private final List<WasmModule.Table> tables = new ArrayList<>();
    private final List<MemoryType> memories = new ArrayList<>();
    private final List<ExternalType.Tag> tags = new ArrayList<>();
    private final List<WasmModule.Global> globals = new ArrayList<>();
    private final List<Export> exports = new ArrayList<>();
    private final List<ElementSegment> elements = new ArrayList<>();
    private final List<DataSegment> data = new ArrayList<>();
    private final List<CustomSection> customSections = new ArrayList<>();
    private int[] functionTypes = new int[0];
    private OptionalInt start = OptionalInt.empty();
    private OptionalInt dataCount = OptionalInt.empty();
    private SectionId lastStandard = SectionId.CUSTOM;

    private ModuleReader() {}

    public static WasmModule read(Source source) {
        return read(Sections.split(source));
    }

    public static WasmModule read(Sections sections) {
        ModuleReader reader = new ModuleReader();
        for (Section section : sections.all()) {
            reader.readSection(section);
        }
        return reader.finish(sections.source());
    }

    private void readSection(Section section) {
        ByteReader in = section.payload().reader();
        switch (section.id()) {
            case CUSTOM -> customSections.add(new CustomSection(section.name(), in.rest(), lastStandard));
            case TYPE -> TypeFormat.readTypeSection(in, types);
            case FUNCTION -> functionTypes = readIndices(in, countEntries(in));
            case START -> start = OptionalInt.of(in.u32());
            case DATA_COUNT -> dataCount = OptionalInt.of(in.u32());
            case CODE -> readBodies(in);
            default -> {
                for (int count = countEntries(in); count > 0; count--) {
                    readEntry(section.id(), in);
                }
            }
        }
        if (in.hasMore()) {
            throw in.error("the " + section.id() + " section is longer than its content");
        }
        if (section.id() != SectionId.CUSTOM) {
            lastStandard = section.id();
        }
    }

    private static int countEntries(ByteReader in) {
        return in.count("entries in a section", InputLimits.SECTION_ENTRIES);
    }

    private void readEntry(SectionId id, ByteReader in) {
        switch (id) {
            case IMPORT -> imports.add(readImport(in));
            case TABLE -> tables.add(readTable(in));
            case MEMORY -> memories.add(TypeFormat.readMemory(in));
            case TAG -> tags.add(TypeFormat.readTag(in));
            case GLOBAL -> globals.add(new WasmModule.Global(TypeFormat.readGlobal(in), readExpression(in)));
            case EXPORT -> exports.add(new Export(in.name(), TypeFormat.readKind(in), in.u32()));
            case ELEMENT -> elements.add(SegmentFormat.readElement(in));
            case DATA -> data.add(SegmentFormat.readData(in));
            default -> throw new IllegalArgumentException("the " + id + " section is no plain vector");
        }
    }

    private static WasmModule.Import readImport(ByteReader in) {
        return new WasmModule.Import(in.name(), in.name(), TypeFormat.readExternal(in, TypeFormat.readKind(in)));
    }

    private static WasmModule.Table readTable(ByteReader in) {
        if (in.peek() != INITIALIZED_TABLE) {
            return new WasmModule.Table(TypeFormat.readTable(in), null);
        }
        in.u8();
        int reserved = in.u8();
        if (reserved != 0) {
            throw TypeFormat.malformedByte(in, "table form", reserved);
        }
        return new WasmModule.Table(TypeFormat.readTable(in), readExpression(in));
    }

    private void readBodies(ByteReader in) {
        int offset = in.position();
        requireBodies(in.count(), in.source(), offset);
        long locals = 0;
        for (int typeIndex : functionTypes) {
            Slice body = in.slice(in.count("bytes in a function", InputLimits.BODY_BYTES));
            // A function with more is refused only if it is decoded, so one that a link leaves out does no harm.
            locals += Math.min(Code.skipLocals(body.reader()), InputLimits.LOCALS);
            functions.add(new WasmModule.Function(typeIndex, Code.of(body)));
        }
        InputLimits.check(
                in.source(), offset, "locals in all functions", locals, InputLimits.values(in.position() - offset));
    }

    private void requireBodies(int count, Source source, int offset) {
        if (count != functionTypes.length) {
            throw source.error(offset, functionTypes.length + " functions are declared, but " + count + " have code");
        }
    }

    private WasmModule finish(Source source) {
        int end = source.bytes().length;
        requireBodies(functions.size(), source, end);
        if (dataCount.isPresent() && dataCount.getAsInt() != data.size()) {
            String declared = Integer.toUnsignedString(dataCount.getAsInt());
            throw source.error(end, "the data count is " + declared + ", but there are " + data.size() + " segments");
        }
        return new WasmModule(
                types,
                imports,
                functions,
                tables,
                memories,
                tags,
                globals,
                exports,
                start,
                elements,
                dataCount,
                data,
                customSections);
    }

    static int[] readIndices(ByteReader in, int count) {
        int[] indices = new int[count];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = in.u32();
        }
        return indices;
    }

    /** Reads up to the first {@code end}: no constant expression has a block. */
    static Code readExpression(ByteReader in) {
        int start = in.position();
        InstructionReader instructions = new InstructionReader(in, Relocations.NONE);
        for (Opcode opcode = instructions.next(); opcode != Opcode.END; opcode = instructions.next()) {
            if (opcode.has(Traits.CONTROL)) {
                throw instructions.error(opcode + ": constant expression required");
            }
        }
        return Code.of(new Slice(in.source(), start, in.position()));
    }
}
