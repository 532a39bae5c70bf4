package dev.sinter.opt.motion;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Goal;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;

/**
 * Moves a pure expression with one user into that user's block, where it needs no local and runs only if it is needed.
 * Its inputs must be in locals anyway. It enters a loop only if it is too quick to be {@linkplain Goal#timeWorthALocal
 * worth a local}, which makes this the converse of the {@link Hoister}.
 */
public final class Sinker {
    private static final int NONE = Body.NONE;

    /** The time of an expression that cannot move without giving some input a local of its own. */
    private static final int PINNED = -1;

    private final Body body;
    private final Loops loops;
    private final int threshold;
    private final int[] uses;
    private final int[] times;

    private Sinker(Body body, Goal goal) {
        this.body = body;
        loops = body.flow().loops();
        threshold = goal.timeWorthALocal();
        uses = Uses.count(body);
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
        for (int rank = order.length - 1; rank > 0; rank--) {
            for (int user = body.last(order[rank]); user != NONE; user = body.previous(user)) {
                sinker.pullOperands(user);
            }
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
            } else if (body.opcode(operand) == Opcode.PARAMETER && loops.isHeader(body.block(operand))) {
                // Keeping a loop's variable alive beside its next value would cost a copy on every iteration.
                return PINNED;
            }
        }
        return time;
    }

    private void pullOperands(int user) {
        for (int i = 0; i < body.operandCount(user); i++) {
            int operand = body.operand(user, i);
            if (body.block(operand) != body.block(user) && isPrivate(operand) && times[operand] != PINNED) {
                int loop = loops.innermost(body.block(user));
                if (loop == NONE || loops.contains(loop, body.block(operand)) || times[operand] < threshold) {
                    body.moveBefore(user, operand);
                }
            }
        }
    }
}
