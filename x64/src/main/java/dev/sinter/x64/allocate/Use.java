package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;

/** What one step does with a web, packed into a long so that uses sort by their steps. */
final class Use {
    static final int READS = 1;
    static final int WRITES = 2;

    /** The stack will not do. */
    static final int NEEDS_REGISTER = 4;

    /** Defines a value that can be recomputed, so nothing is lost if it gets no register here. */
    static final int IS_RECIPE = 8;

    private static final int FLAG_SHIFT = 32;
    private static final int STEP_SHIFT = 36;

    private Use() {}

    /** {@code partner} is a register that the value is copied to or from here, or {@link MachineFunction#NONE}. */
    static long of(int step, int flags, int partner) {
        return (long) step << STEP_SHIFT | (long) flags << FLAG_SHIFT | Integer.toUnsignedLong(partner);
    }

    static int step(long use) {
        return (int) (use >>> STEP_SHIFT);
    }

    static boolean has(long use, int flag) {
        return (use >>> FLAG_SHIFT & flag) != 0;
    }

    static int partner(long use) {
        return (int) use;
    }

    /** Two uses at one step, as one. */
    static long merge(long one, long other) {
        int flags = (int) ((one | other) >>> FLAG_SHIFT) & ((1 << (STEP_SHIFT - FLAG_SHIFT)) - 1);
        return of(step(one), flags, partner(one) == MachineFunction.NONE ? partner(other) : partner(one));
    }

    /** The accesses to memory that a register saves at this use. One that is part of an instruction counts half. */
    static float saving(long use) {
        if (has(use, IS_RECIPE)) {
            return 0;
        }
        float accesses = has(use, READS) && has(use, WRITES) ? 2 : 1;
        return has(use, NEEDS_REGISTER) ? accesses : accesses / 2;
    }
}
