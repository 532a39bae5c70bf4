package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Trap;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.Limits;
import java.util.OptionalLong;

/** The rules for the unsigned sizes that memories, tables and segments share. */
final class Sizes {
    static final long GROWTH_FAILED = -1;

    private Sizes() {}

    /** Traps unless the range lies within {@code size}. An empty range may start at the end, but not past it. */
    static void checkRange(long start, long length, long size, Trap.Kind fault) {
        if (start < 0 || length < 0 || start > size || length > size - start) {
            throw new Trap(fault);
        }
    }

    static boolean canGrow(long size, long increase, Limits limits, long capacity) {
        long maximum = limits.maximum().orElse(capacity);
        return increase >= 0 && increase <= (maximum < 0 ? capacity : Math.min(maximum, capacity)) - size;
    }

    /** Whether something of this size, declared with these limits, may be imported as {@code wanted}. */
    static boolean satisfies(long size, Limits limits, Limits wanted) {
        OptionalLong maximum = limits.maximum();
        OptionalLong bound = wanted.maximum();
        return limits.is64() == wanted.is64()
                && limits.shared() == wanted.shared()
                && Long.compareUnsigned(size, wanted.minimum()) >= 0
                && (bound.isEmpty()
                        || (maximum.isPresent() && Long.compareUnsigned(maximum.getAsLong(), bound.getAsLong()) <= 0));
    }

    static int initial(Limits limits, long capacity, String units) {
        if (!canGrow(0, limits.minimum(), limits, capacity)) {
            String wanted = Long.toUnsignedString(limits.minimum()) + " " + units;
            throw new InputException("cannot allocate " + wanted + ": the interpreter's limit is " + capacity);
        }
        return (int) limits.minimum();
    }
}
