package dev.sinter.wasm.type;

import java.util.List;

/** What a type index stands for: a function, a structure or an array. */
public sealed interface CompositeType permits FunctionType, CompositeType.Struct, CompositeType.Array {
    /** A field, whose type is a {@link ValueType} that may be packed. */
    record Field(int type, boolean mutable) {}

    record Struct(List<Field> fields) implements CompositeType {}

    record Array(Field element) implements CompositeType {}
}
