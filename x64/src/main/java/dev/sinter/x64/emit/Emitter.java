package dev.sinter.x64.emit;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.AllocatedFunction;

/** Lays out and encodes allocated functions, on one thread. */
public final class Emitter {
    public Emitter(Level level) {}

    public FunctionCode emit(AllocatedFunction function) {
        throw new UnsupportedOperationException();
    }
}
