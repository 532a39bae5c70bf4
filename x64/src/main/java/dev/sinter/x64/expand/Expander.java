package dev.sinter.x64.expand;

import dev.sinter.ir.ssa.Body;

/** Expands the functions of one module, on one thread. */
public final class Expander {
    // What an expanded access has in the place of a memory: whence its address counts.
    public static final int AT_INSTANCE = 0;
    public static final int ABSOLUTE = 1;

    /** The extra word of a call that may return in another instance. */
    public static final long CHANGES_INSTANCE = 1;

    private final ModulePlan plan;

    public Expander(ModulePlan plan) {
        this.plan = plan;
    }

    /** Expands a body in place. */
    public void expand(Body body) {
        new Expansion(plan, body).run();
    }

    /** The expanded body of a symbol that the program has no code for. */
    public Body synthesise(int symbol) {
        return plan.synthesise(symbol);
    }
}
