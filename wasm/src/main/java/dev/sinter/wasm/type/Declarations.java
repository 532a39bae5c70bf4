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

    /** Whether code may have references that are not nullable, or that name a type. */
    default boolean hasTypedReferences() {
        return false;
    }

    /** The function type at an index that is known to hold one. */
    default FunctionType signature(int typeIndex) {
        return (FunctionType) types().get(typeIndex).composite();
    }

    /** The first index of a type that is this signature, or -1. */
    default int findType(FunctionType signature) {
        for (int index = 0; index < types().size(); index++) {
            if (signature.equals(types().get(index).composite())) {
                return index;
            }
        }
        return -1;
    }

    default List<CompositeType.Field> fields(int structType) {
        return ((CompositeType.Struct) types().get(structType).composite()).fields();
    }

    default CompositeType.Field element(int arrayType) {
        return ((CompositeType.Array) types().get(arrayType).composite()).element();
    }

    /** The types of the values that an exception with this tag carries. */
    default int[] payload(int tag) {
        return signature(tagTypeIndex(tag)).parameters();
    }

    default FunctionType functionType(int function) {
        return signature(functionTypeIndex(function));
    }
}
