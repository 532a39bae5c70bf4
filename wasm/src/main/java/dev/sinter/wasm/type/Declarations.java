package dev.sinter.wasm.type;

import java.util.List;

/** The index spaces that code refers to, imports included. Reading them is safe from several threads. */
public interface Declarations {
    List<DefinedType> types();

    int count(ExternalType.Kind kind);

    int functionTypeIndex(int function);

    TableType tableType(int table);

    MemoryType memoryType(int memory);

    GlobalType globalType(int global);

    int tagTypeIndex(int tag);

    int elementSegmentCount();

    /** The {@link ValueType} of an element segment's references. */
    int elementSegmentType(int segment);

    int dataSegmentCount();

    /** Whether code may have stack slots, which no module can. */
    default boolean hasStackSlots() {
        return false;
    }

    /** The function type at an index that is known to hold one. */
    default FunctionType signature(int typeIndex) {
        return (FunctionType) types().get(typeIndex).composite();
    }

    default FunctionType functionType(int function) {
        return signature(functionTypeIndex(function));
    }
}
