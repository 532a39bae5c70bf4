package dev.sinter.opt.processor;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Traits;

/**
 * Orders each block for short live ranges. An operation moves down to its first user, if that keeps at most one operand
 * alive longer. That puts a load beside the operation that can absorb it, and a counter's step after the last use of its
 * old value. A load passes only what is {@linkplain Traits#areIndependent independent} of it.
 */
public final class BlockScheduler {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final int[] uses;

    /** For each value, the uses in its own block that the backward walk has yet to pass. */
    private final int[] earlierUses;

    /** For each instruction, how many before it a load cannot pass. */
    private final int[] barriers;

    /** For each value, one more than the block in which the walk last passed a use. */
    private final int[] usedIn;

    private BlockScheduler(Body body) {
        this.body = body;
        uses = Uses.count(body);
        earlierUses = new int[body.valueCount()];
        barriers = new int[body.valueCount()];
        usedIn = new int[body.valueCount()];
    }

    public static void run(Body body) {
        BlockScheduler pass = new BlockScheduler(body);
        for (int block : body.flow().order()) {
            pass.survey(block);
            pass.schedule(block);
        }
    }

    private void survey(int block) {
        int count = 0;
        for (int user = body.first(block); user != NONE; user = body.next(user)) {
            barriers[user] = count;
            count += Traits.areIndependent(Traits.LOADS, body.opcode(user).traits()) ? 0 : 1;
            for (int i = 0; i < body.operandCount(user); i++) {
                earlierUses[body.operand(user, i)] += body.block(body.operand(user, i)) == block ? 1 : 0;
            }
        }
    }

    /** What is drawn to an instruction is visited next, and draws its own operands. */
    private void schedule(int block) {
        int terminator = body.last(block);
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                draw(body.argument(edge, i), terminator);
            }
        }
        for (int user = terminator; user != NONE; user = body.previous(user)) {
            for (int i = 0; i < body.operandCount(user); i++) {
                int operand = body.operand(user, i);
                earlierUses[operand] -= body.block(operand) == block ? 1 : 0;
                usedIn[operand] = block + 1;
            }
            drawOperands(user, false);
            drawOperands(user, true);
        }
    }

    private void drawOperands(int user, boolean loads) {
        for (int i = 0; i < body.operandCount(user); i++) {
            if (isLoad(body.operand(user, i)) == loads) {
                draw(body.operand(user, i), user);
            }
        }
    }

    private void draw(int value, int user) {
        boolean canMove = isLoad(value) ? uses[value] == 1 && barriers[value] == barriers[user] : body.isMovable(value);
        if (canMove && body.block(value) == body.block(user) && earlierUses[value] == 0 && lengthened(value) <= 1) {
            body.moveBefore(user, value);
            barriers[value] = barriers[user];
        }
    }

    private boolean isLoad(int value) {
        return body.opcode(value).traits() == Traits.LOADS;
    }

    /** How many operands would live longer. One that comes from another block and has other users is taken to live on. */
    private int lengthened(int value) {
        int block = body.block(value);
        int count = 0;
        for (int i = 0; i < body.operandCount(value); i++) {
            int operand = body.operand(value, i);
            boolean livesOn = usedIn[operand] == block + 1 || (body.block(operand) != block && uses[operand] > 1);
            count += livesOn || body.opcode(operand).has(Traits.CONSTANT) ? 0 : 1;
        }
        return count;
    }
}
