package dev.sinter.opt.motion;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.opt.Goal;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Recomputes a quick integer operation on locals and constants at each use, where that is shorter than a local for it. */
public final class Recomputer {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final int threshold;
    private final int[] uses;
    private final boolean[] isUsedInOwnBlock;
    private final boolean[] isArgument;
    private final boolean[] isCheap;
    private final IntArrayList originals = new IntArrayList(0);

    private Recomputer(Body body, Goal goal) {
        this.body = body;
        threshold = goal.timeWorthALocal();
        uses = new int[body.valueCount()];
        isUsedInOwnBlock = new boolean[body.valueCount()];
        isArgument = new boolean[body.valueCount()];
        isCheap = new boolean[body.valueCount()];
    }

    public static void run(Body body, Goal goal) {
        Recomputer pass = new Recomputer(body, goal);
        for (int block : body.flow().order()) {
            pass.survey(block);
        }
        for (int block : body.flow().order()) {
            pass.rewrite(block);
        }
        for (int i = 0; i < pass.originals.size(); i++) {
            body.remove(pass.originals.getInt(i));
        }
    }

    private void survey(int block) {
        for (int user = body.first(block); user != NONE; user = body.next(user)) {
            for (int i = body.operandCount(user) - 1; i >= 0; i--) {
                int operand = body.operand(user, i);
                uses[operand]++;
                isUsedInOwnBlock[operand] |= body.block(operand) == block;
            }
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
                isArgument[body.argument(edge, i)] = true;
            }
        }
    }

    private void rewrite(int block) {
        for (int user = body.first(block); user != NONE; user = body.next(user)) {
            if (uses[user] > 1 && !isArgument[user] && isShorterRecomputed(user)) {
                isCheap[user] = true;
                originals.add(user);
            }
            for (int i = body.operandCount(user) - 1; i >= 0; i--) {
                if (isCheap[body.operand(user, i)]) {
                    body.setOperand(user, i, body.copy(body.operand(user, i)));
                    body.insertBefore(user, body.operand(user, i));
                }
            }
        }
    }

    private boolean isShorterRecomputed(int value) {
        Opcode opcode = body.opcode(value);
        // Two copies of a float operation could give two different NaNs.
        boolean isInteger = body.type(value) == ValueType.I32 || body.type(value) == ValueType.I64;
        if (!isInteger || !body.isMovable(value) || opcode.has(Traits.CONSTANT) || Goal.time(opcode) >= threshold) {
            return false;
        }
        int size = ByteSizes.of(opcode, body.immediate(value));
        for (int i = 0; i < body.operandCount(value); i++) {
            int operand = body.operand(value, i);
            if (body.opcode(operand).has(Traits.CONSTANT)) {
                size += ByteSizes.of(body.opcode(operand), body.immediate(operand));
            } else if (isInLocal(operand, body.block(value))) {
                size += ByteSizes.LOCAL_ACCESS;
            } else {
                return false;
            }
        }
        // A first use in the value's own block takes it from a tee, and needs no get.
        int accesses = uses[value] + (isUsedInOwnBlock[value] ? 0 : 1);
        return uses[value] * size < size + accesses * ByteSizes.LOCAL_ACCESS;
    }

    private boolean isInLocal(int value, int user) {
        return !isCheap[value]
                && (uses[value] > 1 || body.opcode(value) == Opcode.PARAMETER || body.block(value) != user);
    }
}
