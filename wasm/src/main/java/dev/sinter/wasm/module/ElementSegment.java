package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** Initial references, of the {@link ValueType} {@code type}, for a table. */
public record ElementSegment(SegmentMode mode, int type, Items items) {
    public sealed interface Items {}

    /** Function indices. The segment's type is then {@code (ref func)}. */
    public record Functions(int[] indices) implements Items {}

    public record Expressions(List<Code> expressions) implements Items {}
}
