package dev.sinter.link.build;

import dev.sinter.ir.program.ImportName;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The index spaces of an object that is made of others: what it imports, and the pieces that it defines. */
final class ObjectSpaces {
    private final WasmModule module = new WasmModule(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            OptionalInt.empty(),
            new ArrayList<>(),
            OptionalInt.empty(),
            new ArrayList<>(),
            new ArrayList<>());

    private final boolean is64;
    private final Map<FunctionType, Integer> types = new HashMap<>();
    private final int[] counts = new int[Kind.values().length];

    /** Each segment is given a place of its own, which no later link heeds. */
    private long dataSize;

    ObjectSpaces(boolean is64) {
        this.is64 = is64;
    }

    int typeIndex(FunctionType signature) {
        return types.computeIfAbsent(
                signature,
                _ -> Placement.append(
                        module.types(),
                        DefinedType.plain(signature, module.types().size())));
    }

    /** All imports must come before any definition. Returns the index among its kind. */
    int addImport(ImportName name, SymbolType type) {
        ExternalType external = switch (type) {
            case SymbolType.Global global -> global.type();
            case SymbolType.Table table -> table.type();
            default ->
                type.kind() == Kind.TAG
                        ? tagOf(type)
                        : new ExternalType.Function(typeIndex(SymbolType.signatureOf(type)));
        };
        module.imports().add(new WasmModule.Import(name.module(), name.field(), external));
        return counts[type.kind().ordinal()]++;
    }

    /** Defines anything but a section, and returns its index among its kind. */
    int define(SymbolType type, Slice content, @Nullable String exportName) {
        int index = counts[type.kind().ordinal()]++;
        switch (type) {
            case SymbolType.Global global ->
                module.globals().add(new WasmModule.Global(global.type(), Code.of(content)));
            case SymbolType.Table table -> module.tables().add(new WasmModule.Table(table.type(), null));
            case SymbolType.Signed tag
            when tag.kind() == Kind.TAG -> module.tags().add(tagOf(tag));
            case SymbolType.Signed function ->
                module.functions().add(new WasmModule.Function(typeIndex(function.signature()), Code.of(content)));
            case SymbolType.Untyped _ -> {
                module.data().add(new DataSegment(SegmentMode.Active.at(0, dataSize, is64), content));
                dataSize += content.length();
            }
        }
        if (exportName != null) {
            module.exports().add(new Export(exportName, type.kind().external(), index));
        }
        return index;
    }

    private ExternalType.Tag tagOf(SymbolType type) {
        return new ExternalType.Tag(typeIndex(SymbolType.signatureOf(type)));
    }

    /** The module, with the memory that every object imports. */
    WasmModule finish() {
        Limits limits = new Limits(Math.ceilDiv(dataSize, MemoryType.PAGE_SIZE), OptionalLong.empty(), is64, false);
        module.imports().addFirst(new WasmModule.Import("env", "__linear_memory", new MemoryType(limits)));
        return module;
    }
}
