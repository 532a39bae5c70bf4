package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.Level;
import dev.sinter.x64.machine.MachineFunction;

/** Chooses instructions for expanded functions, on one thread. */
public final class Selector {
    public Selector(Level level) {}

    public MachineFunction select(Body body) {
        throw new UnsupportedOperationException();
    }
}
