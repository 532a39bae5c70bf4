package dev.sinter.x64.allocate;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.MachineFunction;

/** Allocates registers, on one thread. */
public final class Allocator {
    public Allocator(Level level) {}

    public AllocatedFunction allocate(MachineFunction code, boolean verify) {
        throw new UnsupportedOperationException();
    }
}
