package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.Level;
import dev.sinter.x64.machine.MachineFunction;

/** Chooses instructions for expanded functions, on one thread. */
public final class Selector {
    private final boolean hasAllFacts;

    public Selector(Level level) {
        hasAllFacts = level != Level.O0 && level != Level.O1;
    }

    public MachineFunction select(Body body) {
        return new FunctionSelector(body, hasAllFacts).select();
    }
}
