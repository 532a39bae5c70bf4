package dev.sinter.opt.flow;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/**
 * What is known of an integer, in one long: its bits, or one of two marks. A number that happens to equal a mark is
 * still described truly by it.
 */
final class Integers {
    static final long UNKNOWN = Long.MIN_VALUE + 1;
    static final long NOT_ZERO = Long.MIN_VALUE + 2;

    private Integers() {}

    static boolean isExact(long known) {
        return known != UNKNOWN && known != NOT_ZERO;
    }

    static boolean isInteger(Body body, int value) {
        return body.type(value) == ValueType.I32 || body.type(value) == ValueType.I64;
    }

    /** Whether the value is an integer that follows from one or two operands alone. */
    static boolean isFoldable(Body body, int value) {
        int operands = body.operandCount(value);
        return (operands == 1 || operands == 2) && isInteger(body, value) && body.isMovable(value);
    }

    /** The result of a {@linkplain #isFoldable foldable} operation. With one operand, {@code second} is zero. */
    static long fold(Opcode opcode, long first, long second) {
        if (isExact(first) && isExact(second)) {
            return Evaluator.scalar(opcode, first, second);
        }
        if (first != NOT_ZERO || second != 0) {
            return UNKNOWN;
        }
        return switch (opcode) {
            case I32_EQZ, I64_EQZ, I32_EQ, I64_EQ -> 0;
            case I32_NE, I64_NE -> 1;
            default -> UNKNOWN;
        };
    }

    /** The position of the edge that a branch or switch takes for such an operand, or NONE. */
    static int successor(Body body, int terminator, long known) {
        if (body.opcode(terminator) == Opcode.BRANCH) {
            return known == UNKNOWN ? Body.NONE : known != 0 ? 0 : 1;
        }
        return isExact(known) ? body.successorFor(terminator, (int) known) : Body.NONE;
    }
}
