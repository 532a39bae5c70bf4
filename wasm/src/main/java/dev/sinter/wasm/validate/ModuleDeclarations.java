package dev.sinter.wasm.validate;

import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A module's index spaces, each with its imports first. */
public final class ModuleDeclarations implements Declarations {
    private final WasmModule module;
    private final List<List<ExternalType>> spaces = new ArrayList<>();
    private final BitSet referenceable = new BitSet();

    public ModuleDeclarations(WasmModule module) {
        this.module = module;
        for (int kinds = ExternalType.Kind.values().length; kinds > 0; kinds--) {
            spaces.add(new ArrayList<>());
        }
        for (WasmModule.Import entry : module.imports()) {
            add(entry.type());
        }
        for (WasmModule.Function function : module.functions()) {
            add(new ExternalType.Function(function.typeIndex()));
        }
        for (WasmModule.Table table : module.tables()) {
            add(table.type());
        }
        for (WasmModule.Global global : module.globals()) {
            add(global.type());
        }
        space(ExternalType.Kind.MEMORY).addAll(module.memories());
        space(ExternalType.Kind.TAG).addAll(module.tags());
    }

    private void add(ExternalType type) {
        space(type.kind()).add(type);
    }

    List<ExternalType> space(ExternalType.Kind kind) {
        return spaces.get(kind.ordinal());
    }

    /** Notes that a function is named outside the code section, which entitles code to take a reference to it. */
    void allowReference(int function) {
        Violation.requireIndex("function", function, count(ExternalType.Kind.FUNCTION));
        referenceable.set(function);
    }

    boolean isReferenceable(int function) {
        return referenceable.get(function);
    }

    boolean hasDataCount() {
        return module.dataCount().isPresent();
    }

    @Override
    public List<DefinedType> types() {
        return module.types();
    }

    @Override
    public int count(ExternalType.Kind kind) {
        return space(kind).size();
    }

    @Override
    public int functionTypeIndex(int function) {
        return ((ExternalType.Function) space(ExternalType.Kind.FUNCTION).get(function)).typeIndex();
    }

    @Override
    public TableType tableType(int table) {
        return (TableType) space(ExternalType.Kind.TABLE).get(table);
    }

    @Override
    public MemoryType memoryType(int memory) {
        return (MemoryType) space(ExternalType.Kind.MEMORY).get(memory);
    }

    @Override
    public GlobalType globalType(int global) {
        return (GlobalType) space(ExternalType.Kind.GLOBAL).get(global);
    }

    @Override
    public int tagTypeIndex(int tag) {
        return ((ExternalType.Tag) space(ExternalType.Kind.TAG).get(tag)).typeIndex();
    }

    @Override
    public int elementSegmentCount() {
        return module.elements().size();
    }

    @Override
    public int elementSegmentType(int segment) {
        return module.elements().get(segment).type();
    }

    @Override
    public int dataSegmentCount() {
        return module.data().size();
    }
}
