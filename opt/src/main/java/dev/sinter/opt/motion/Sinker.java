package dev.sinter.opt.motion;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Goal;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.Arrays;

/**
 * Moves a pure expression down to the last block that dominates its users, where it may need no local and runs less often.
 * Its inputs must be in locals anyway. It enters a loop only if it is too quick to be {@linkplain Goal#timeWorthALocal
 * worth a local}.
 */
public final class Sinker {
    private static final int NONE = Body.NONE;

    /** The time of an expression that cannot move without giving some input a local of its own. */
    private static final int PINNED = -1;

    private final Body body;
    private final Loops loops;
    private final int threshold;
    private final boolean sparesLoopVariables;
    private final int[] uses;
    private final int[] times;

    /** For each value, the last block that dominates all uses seen so far. */
    private final int[] homes;

    private Sinker(Body body, Goal goal) {
        this.body = body;
        loops = body.flow().loops();
        threshold = goal.timeWorthALocal();
        sparesLoopVariables = !goal.level().favoursSize();
        uses = Uses.count(body);
        homes = new int[body.valueCount()];
        Arrays.fill(homes, NONE);
        times = new int[body.valueCount()];
    }

    public static void run(Body body, Goal goal) {
        int[] order = body.flow().order();
        if (order.length == 1) {
            return;
        }
        Sinker sinker = new Sinker(body, goal);
        for (int block : order) {
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                sinker.times[instruction] = sinker.time(instruction);
            }
        }
        for (int rank = order.length - 1; rank >= 0; rank--) {
            sinker.visit(order[rank]);
        }
    }

    private boolean isPrivate(int value) {
        return uses[value] == 1
                && body.opcode(value) != Opcode.PARAMETER
                && !body.opcode(value).has(Traits.CONSTANT);
    }

    /** The time of an instruction and of the operands that would move with it. */
    private int time(int instruction) {
        if (!body.isMovable(instruction)) {
            return PINNED;
        }
        int time = Goal.time(body.opcode(instruction));
        for (int i = 0; i < body.operandCount(instruction); i++) {
            int operand = body.operand(instruction, i);
            if (isPrivate(operand) && body.block(operand) == body.block(instruction)) {
                if (times[operand] == PINNED) {
                    return PINNED;
                }
                time += times[operand];
            } else if (body.opcode(operand) == Opcode.PARAMETER
                    && sparesLoopVariables
                    && loops.isHeader(body.block(operand))) {
                // Keeping a loop's variable alive beside its next value would cost a copy on every iteration.
                return PINNED;
            }
        }
        return time;
    }

    /** Goes backwards, so that all users of a value have found their places before it. */
    private void visit(int block) {
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                addUse(body.argument(edge, i), block);
            }
        }
        for (int value = body.last(block), earlier; value != NONE; value = earlier) {
            earlier = body.previous(value);
            int home = homes[value];
            if (home != NONE && home != block && canMove(value, home)) {
                body.moveBefore(body.start(home), value);
            }
            for (int i = body.operandCount(value) - 1; i >= 0; i--) {
                addUse(body.operand(value, i), body.block(value));
            }
        }
    }

    private void addUse(int value, int block) {
        if (times[value] > 0 && homes[value] != block) {
            homes[value] =
                    homes[value] == NONE ? block : body.flow().dominators().common(homes[value], block);
        }
    }

    private boolean canMove(int value, int home) {
        int loop = loops.innermost(home);
        return loop == NONE || loops.contains(loop, body.block(value)) || times[value] < threshold;
    }
}
