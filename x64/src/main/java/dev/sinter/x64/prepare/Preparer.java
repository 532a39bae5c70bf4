package dev.sinter.x64.prepare;

import dev.sinter.ir.ssa.Body;

/** Brings functions into SSA form for the last time, on one thread. */
public final class Preparer {
    public Body prepare(int function) {
        throw new UnsupportedOperationException();
    }
}
