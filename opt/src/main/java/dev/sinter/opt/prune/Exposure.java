package dev.sinter.opt.prune;

import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;

/**
 * What the host, and code that a pass cannot follow, may reach or change. All else is internal, and the program's own
 * code shows every use of it. The answers hold for every run of the program as it is when {@link #of} is called; code
 * that no run reaches does not count.
 */
public final class Exposure {
    private final Program program;
    private final Reachability reachability;

    private Exposure(Program program) {
        this.program = program;
        this.reachability = new Reachability(program);
    }

    /** Reads each relocation of a {@linkplain Program#isFullyRelocated fully relocated} program once. */
    public static Exposure of(Program program) {
        return new Exposure(program);
    }

    /** Whether the host has it: it is exported, or it is an imported table, memory, global or tag. */
    public boolean isShared(IndexSpace space, int index) {
        return reachability.shared(space).get(index);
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

    /** Whether only indirect calls use a table, so that it keeps the size and entries that instantiation gives it. */
    public boolean isClosed(int table) {
        return !reachability.isOpen(table);
    }

    /** Whether the host or the program may give a global another value than its first. */
    public boolean mayChange(int global) {
        return program.globalType(global).mutable()
                && (isShared(IndexSpace.GLOBAL, global) || reachability.assignedGlobals.get(global));
    }
}
