package dev.sinter.wasm.type;

import java.util.OptionalLong;

/** The size of a memory in pages or of a table in elements, both unsigned, and how it is addressed. */
public record Limits(long minimum, OptionalLong maximum, boolean is64, boolean shared) {
    public int addressType() {
        return is64 ? ValueType.I64 : ValueType.I32;
    }
}
