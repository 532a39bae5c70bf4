package dev.sinter.wasm.type;

import java.util.List;

/** What a type index stands for: a function, a structure or an array. */
public sealed interface CompositeType permits FunctionType, CompositeType.Struct, CompositeType.Array {
    /** A field, whose type is a {@link ValueType} that may be packed. */
    record Field(int type, boolean mutable) {
        public boolean isPacked() {
            return type == ValueType.I8 || type == ValueType.I16;
        }

        /** The type of the values that are written to it and read from it. */
        public int unpacked() {
            return isPacked() ? ValueType.I32 : type;
        }
    }

    record Struct(List<Field> fields) implements CompositeType {}

    record Array(Field element) implements CompositeType {}
}
