package dev.sinter.x64.bounds;

import dev.sinter.ir.ssa.Body;
import org.jspecify.annotations.Nullable;

/** The demand that an address plus an extent, added without wrapping, is at most the length of a memory. */
final class Check {
    /** More than any memory has, and small enough that sums of a few extents do not overflow. */
    static final long BEYOND_ALL = 1L << 60;

    final int memory;

    /** The first access that needs it. */
    final int access;

    /** A value, or {@link Body#NONE} for 0. */
    final int address;

    /** The constant that the address adds to its root, with wrapping. */
    final long step;

    /** The stretch of code without effects in which it stands. */
    final int run;

    /** The nearest check that dominates this one and whose address has the same root. */
    final @Nullable Check earlier;

    long extent;

    /** What the accesses that it has been made for have in common. */
    long location;

    /** The edge into a loop on which it stands in place of the loop's first round, or {@link Body#NONE}. */
    int hoistedTo = Body.NONE;

    Check(int memory, int access, int address, long step, int run, @Nullable Check earlier) {
        this.memory = memory;
        this.access = access;
        this.address = address;
        this.step = step;
        this.run = run;
        this.earlier = earlier;
    }
}
