package dev.sinter.x64.allocate;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.MachineFunction;

/**
 * Allocates registers, on one thread.
 *
 * <p>Values that are copied into each other and never live together become one {@link Web}. The longest webs choose
 * their registers first; a denser one may evict them, and one that finds no register is split into {@link Interval}s
 * that compete again. Wherever no interval holds a register, the value is on the stack or can be recomputed.
 */
public final class Allocator {
    private final Level level;
    private final Occupancy occupancy = new Occupancy();

    public Allocator(Level level) {
        this.level = level;
    }

    public AllocatedFunction allocate(MachineFunction code, boolean verify) {
        Positions positions = new Positions(code);
        Operands operands = new Operands(code);
        occupancy.reset(positions);

        Webs webs = Liveness.analyse(operands, positions);
        Coalescer.run(operands, webs);
        webs.collectUses(operands, positions);
        new Assigner(webs, positions, occupancy, level).run();

        Rewriter rewriter = new Rewriter(operands, webs, new Spills(webs, positions));
        AllocatedFunction allocated = rewriter.run();
        if (verify) {
            AllocationChecker.check(code, allocated, rewriter.origins());
        }
        return allocated;
    }
}
