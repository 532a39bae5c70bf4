package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.opt.flow.Edits;

/** Decides the tests of a stack slot's address against null, which inlining exposes and which would keep the slot. */
final class NullTests {
    private NullTests() {}

    static void fold(Body body) {
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                int index = testedOperand(body, value);
                if (index != Body.NONE && StackSlots.isSlot(body, body.operand(value, index))) {
                    int type = body.type(body.operand(value, index));
                    body.setOperand(value, index, Edits.insertInteger(body, value, type, 1));
                }
            }
        }
    }

    /** The operand of which the instruction asks only whether it is zero, or {@link Body#NONE}. */
    private static int testedOperand(Body body, int instruction) {
        return switch (body.opcode(instruction)) {
            case BRANCH, I32_EQZ, I64_EQZ -> 0;
            case SELECT -> 2;
            case I32_EQ, I32_NE, I64_EQ, I64_NE -> Constants.isZero(body, body.operand(instruction, 1)) ? 0 : Body.NONE;
            default -> Body.NONE;
        };
    }
}
