package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Traits;

/** Counts uses as the scheduler needs them, and on the way removes what would only be computed to be dropped. */
final class LiveUses {
    private LiveUses() {}

    /**
     * For each value, how many operands and arguments name it. A constant's arguments do not count, since copies
     * recompute it. Users are visited before their operands, so a whole unused expression goes at once.
     */
    static int[] count(Body body) {
        int[] uses = new int[body.valueCount()];
        int[] order = body.flow().order();
        for (int rank = order.length - 1; rank >= 0; rank--) {
            countArguments(body, order[rank], uses);
            countOperands(body, order[rank], uses);
        }
        return uses;
    }

    private static void countArguments(Body body, int block, int[] uses) {
        for (int successor = body.successorCount(block) - 1; successor >= 0; successor--) {
            int edge = body.edge(block, successor);
            for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
                int argument = body.argument(edge, i);
                uses[argument] += body.opcode(argument).has(Traits.CONSTANT) ? 0 : 1;
            }
        }
    }

    private static void countOperands(Body body, int block, int[] uses) {
        for (int instruction = body.last(block), previous; instruction != Body.NONE; instruction = previous) {
            previous = body.previous(instruction);
            if (uses[instruction] == 0 && body.isMovable(instruction)) {
                body.remove(instruction);
                continue;
            }
            for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
                uses[body.operand(instruction, i)]++;
            }
        }
    }
}
