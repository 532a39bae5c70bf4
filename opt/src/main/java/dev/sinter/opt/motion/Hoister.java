package dev.sinter.opt.motion;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.opt.Goal;

/**
 * Moves loop-invariant expressions out of loops. Each one then costs a local, four bytes and a register for the whole
 * loop, so it must be {@linkplain Goal#timeWorthALocal slow enough} and must run on every iteration. Only pure
 * operations move, and they cannot trap.
 */
public final class Hoister {
    private static final int NONE = Body.NONE;
    private static final int VARIES = -1;

    /** How deep an expression is searched. A deeper invariant one was slow enough to leave the loop in parts. */
    private static final int MAX_DEPTH = 3;

    private final Body body;
    private final Loops loops;
    private final Dominators dominators;
    private final int threshold;

    /** For each loop, the last block that every iteration runs through. */
    private final int[] latches;

    private Hoister(Body body, Goal goal) {
        this.body = body;
        loops = body.flow().loops();
        dominators = body.flow().dominators();
        threshold = goal.timeWorthALocal();
        latches = new int[body.blockCount()];
    }

    public static void run(Body body, Goal goal) {
        Hoister hoister = new Hoister(body, goal);
        for (int block : body.flow().order()) {
            if (hoister.loops.isHeader(block)) {
                hoister.findLatch(block);
            }
            if (hoister.canLeave(block)) {
                hoister.visit(block);
            }
        }
    }

    private void findLatch(int header) {
        ControlFlow flow = body.flow();
        int latch = NONE;
        for (int p = 0; p < flow.predecessorCount(header); p++) {
            int predecessor = flow.predecessor(header, p);
            if (dominators.dominates(header, predecessor)) {
                latch = latch == NONE ? predecessor : dominators.common(latch, predecessor);
            }
        }
        latches[header] = latch;
    }

    /** Whether the block runs on every iteration of a loop, and the block above that loop runs less often. */
    private boolean canLeave(int block) {
        int loop = loops.innermost(block);
        return loop != NONE
                && dominators.dominates(block, latches[loop])
                && loops.depth(dominators.parent(loop)) < loops.depth(loop);
    }

    private void visit(int block) {
        for (int instruction = body.first(block), next; instruction != NONE; instruction = next) {
            next = body.next(instruction);
            while (canLeave(body.block(instruction))) {
                int loop = loops.innermost(body.block(instruction));
                if (invariantTime(instruction, loop, 0) < threshold) {
                    break;
                }
                hoist(instruction, loop);
            }
        }
    }

    /** The time that the loop spends on computing a value, or VARIES. */
    private int invariantTime(int value, int loop, int depth) {
        if (!loops.contains(loop, body.block(value))) {
            return 0;
        }
        if (depth > MAX_DEPTH || !body.isMovable(value)) {
            return VARIES;
        }
        int time = Goal.time(body.opcode(value));
        for (int i = 0; i < body.operandCount(value); i++) {
            int operandTime = invariantTime(body.operand(value, i), loop, depth + 1);
            if (operandTime == VARIES) {
                return VARIES;
            }
            time += operandTime;
        }
        return time;
    }

    private void hoist(int value, int loop) {
        if (loops.contains(loop, body.block(value))) {
            for (int i = 0; i < body.operandCount(value); i++) {
                hoist(body.operand(value, i), loop);
            }
            body.moveBefore(body.last(dominators.parent(loop)), value);
        }
    }
}
