package dev.sinter.opt.prune;

import dev.sinter.ir.program.Program;

/**
 * The functions and tables that the host, or code that a pass cannot follow, may reach. All else is internal, and the program's own
 * code shows every use of it. The answers hold for every run of the program as it is when {@link #of} is called; code
 * that no run reaches does not count.
 */
public final class Exposure {
    private final Reachability reachability;

    private Exposure(Program program) {
        this.reachability = new Reachability(program);
    }

    /** Reads each relocation of a {@linkplain Program#isFullyRelocated fully relocated} program once. */
    public static Exposure of(Program program) {
        return new Exposure(program);
    }

    /**
     * Whether a function may be called from outside, or told from an identical one: it is exported, kept or the start
     * function, a reference to it is made, or it is in a table that is not closed.
     */
    public boolean escapes(int function) {
        return reachability.escaping.get(function);
    }

    /** Whether each call that can reach a function is a {@code call} or {@code return_call} that names it. */
    public boolean isCalledOnlyDirectly(int function) {
        return !escapes(function) && !reachability.calledIndirectly.get(function);
    }

    /** Whether a table keeps its first size and entries, which the program names, and only indirect calls use it. */
    public boolean isClosed(int table) {
        return !reachability.isOpen(table);
    }
}
