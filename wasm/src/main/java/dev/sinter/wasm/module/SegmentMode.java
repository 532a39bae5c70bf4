package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;

/** When and where a data or element segment is applied. */
public sealed interface SegmentMode {
    /** Copied at instantiation into the memory or table at index {@code target}. */
    record Active(int target, Code offset) implements SegmentMode {}

    enum Inactive implements SegmentMode {
        /** Copied by {@code memory.init} or {@code table.init}. */
        PASSIVE,
        /** Never copied; it only allows {@code ref.func} on its functions. */
        DECLARED
    }
}
