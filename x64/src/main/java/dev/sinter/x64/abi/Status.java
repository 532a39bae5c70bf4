package dev.sinter.x64.abi;

import dev.sinter.ir.eval.Trap;

/** How a call between host and code ended. */
public final class Status {
    public static final int OK = 0;

    /** The host asked to unwind, for a reason that it knows: an exception, or an exit. */
    public static final int HOST = 64;

    private static final Trap.Kind[] KINDS = Trap.Kind.values();

    private Status() {}

    public static int of(Trap.Kind kind) {
        return 1 + kind.ordinal();
    }

    /** The cause of a status that is neither {@link #OK} nor {@link #HOST}. */
    public static Trap.Kind kind(int status) {
        return KINDS[status - 1];
    }
}
