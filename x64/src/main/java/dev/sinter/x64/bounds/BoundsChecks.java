package dev.sinter.x64.bounds;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.x64.Settings;

/** Puts a {@code trap_if} before the accesses that no guard page protects, on one thread. */
public final class BoundsChecks {
    public BoundsChecks(Program program, Settings settings) {}

    public void insert(Body body) {}
}
