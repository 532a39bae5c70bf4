package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.code.Opcode;

/** One of the meanings that the specification allows each relaxed operation. Nothing may be folded by it. */
final class RelaxedOperations {
    private RelaxedOperations() {}

    static Vector evaluate(Opcode opcode, Vector... operands) {
        return switch (opcode) {
            case F32X4_RELAXED_MADD -> accumulate(Opcode.F32X4_ADD, Opcode.F32X4_MUL, operands);
            case F32X4_RELAXED_NMADD -> accumulate(Opcode.F32X4_SUB, Opcode.F32X4_MUL, operands);
            case F64X2_RELAXED_MADD -> accumulate(Opcode.F64X2_ADD, Opcode.F64X2_MUL, operands);
            case F64X2_RELAXED_NMADD -> accumulate(Opcode.F64X2_SUB, Opcode.F64X2_MUL, operands);
            case I16X8_RELAXED_DOT_I8X16_I7X16_S -> dotProduct(operands[0], operands[1]);
            case I32X4_RELAXED_DOT_I8X16_I7X16_ADD_S -> {
                Vector sums = apply(Opcode.I32X4_EXTADD_PAIRWISE_I16X8_S, dotProduct(operands[0], operands[1]));
                yield apply(Opcode.I32X4_ADD, sums, operands[2]);
            }
            case I8X16_RELAXED_SWIZZLE -> apply(Opcode.I8X16_SWIZZLE, operands);
            case I32X4_RELAXED_TRUNC_F32X4_S -> apply(Opcode.I32X4_TRUNC_SAT_F32X4_S, operands);
            case I32X4_RELAXED_TRUNC_F32X4_U -> apply(Opcode.I32X4_TRUNC_SAT_F32X4_U, operands);
            case I32X4_RELAXED_TRUNC_F64X2_S_ZERO -> apply(Opcode.I32X4_TRUNC_SAT_F64X2_S_ZERO, operands);
            case I32X4_RELAXED_TRUNC_F64X2_U_ZERO -> apply(Opcode.I32X4_TRUNC_SAT_F64X2_U_ZERO, operands);
            case I8X16_RELAXED_LANESELECT,
                    I16X8_RELAXED_LANESELECT,
                    I32X4_RELAXED_LANESELECT,
                    I64X2_RELAXED_LANESELECT -> apply(Opcode.V128_BITSELECT, operands);
            case F32X4_RELAXED_MIN -> apply(Opcode.F32X4_MIN, operands);
            case F32X4_RELAXED_MAX -> apply(Opcode.F32X4_MAX, operands);
            case F64X2_RELAXED_MIN -> apply(Opcode.F64X2_MIN, operands);
            case F64X2_RELAXED_MAX -> apply(Opcode.F64X2_MAX, operands);
            case I16X8_RELAXED_Q15MULR_S -> apply(Opcode.I16X8_Q15MULR_SAT_S, operands);
            default -> throw new IllegalArgumentException(opcode + " is not relaxed");
        };
    }

    private static Vector apply(Opcode opcode, Vector... operands) {
        return Evaluator.evaluate(opcode, 0, 0, operands);
    }

    private static Vector accumulate(Opcode combine, Opcode multiply, Vector[] operands) {
        return apply(combine, operands[2], apply(multiply, operands[0], operands[1]));
    }

    private static Vector dotProduct(Vector left, Vector right) {
        Vector sums = Vector.ZERO;
        for (int lane = 0; lane < 8; lane++) {
            long sum = left.lane(Byte.SIZE, 2 * lane) * right.lane(Byte.SIZE, 2 * lane)
                    + left.lane(Byte.SIZE, 2 * lane + 1) * right.lane(Byte.SIZE, 2 * lane + 1);
            sums = sums.withLane(Short.SIZE, lane, Math.clamp(sum, Short.MIN_VALUE, Short.MAX_VALUE));
        }
        return sums;
    }
}
