package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import java.util.function.UnaryOperator;

/** When and where a data or element segment is applied. */
public sealed interface SegmentMode {
    /** Copied at instantiation into the memory or table at index {@code target}. */
    record Active(int target, Code offset) implements SegmentMode {}

    /** This mode with another form of its offset, if it has one. */
    default SegmentMode mapCode(UnaryOperator<Code> mapping) {
        return this instanceof Active active ? new Active(active.target(), mapping.apply(active.offset())) : this;
    }

    enum Inactive implements SegmentMode {
        /** Copied by {@code memory.init} or {@code table.init}. */
        PASSIVE,
        /** Never copied; it only allows {@code ref.func} on its functions. */
        DECLARED
    }
}
