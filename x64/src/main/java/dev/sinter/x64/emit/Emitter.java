package dev.sinter.x64.emit;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.AllocatedFunction;

/** Lays out and encodes allocated functions, on one thread. */
public final class Emitter {
    private final Level level;

    public Emitter(Level level) {
        this.level = level;
    }

    public FunctionCode emit(AllocatedFunction function) {
        return new FunctionWriter(function, level).write();
    }
}
