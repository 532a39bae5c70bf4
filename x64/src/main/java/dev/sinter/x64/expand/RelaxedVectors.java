package dev.sinter.x64.expand;

import static dev.sinter.wasm.code.Opcode.F32X4_ADD;
import static dev.sinter.wasm.code.Opcode.F32X4_MUL;
import static dev.sinter.wasm.code.Opcode.F32X4_SUB;
import static dev.sinter.wasm.code.Opcode.F64X2_ADD;
import static dev.sinter.wasm.code.Opcode.F64X2_MUL;
import static dev.sinter.wasm.code.Opcode.F64X2_SUB;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/** Spells relaxed SIMD in ordinary operations, so that it gives the same results on every processor. */
final class RelaxedVectors {
    private final Builder out;
    private final Body body;

    RelaxedVectors(Builder out) {
        this.out = out;
        this.body = out.body();
    }

    /** Returns what stands for the instruction, which is mostly the same. */
    int expand(int instruction) {
        return switch (body.opcode(instruction)) {
            case F32X4_RELAXED_MADD -> accumulate(F32X4_ADD, F32X4_MUL, instruction);
            case F32X4_RELAXED_NMADD -> accumulate(F32X4_SUB, F32X4_MUL, instruction);
            case F64X2_RELAXED_MADD -> accumulate(F64X2_ADD, F64X2_MUL, instruction);
            case F64X2_RELAXED_NMADD -> accumulate(F64X2_SUB, F64X2_MUL, instruction);
            case I16X8_RELAXED_DOT_I8X16_I7X16_S -> dotProduct(instruction);
            case I32X4_RELAXED_DOT_I8X16_I7X16_ADD_S -> {
                int sums = out.compute(Opcode.I32X4_EXTADD_PAIRWISE_I16X8_S, dotProduct(instruction));
                yield out.compute(Opcode.I32X4_ADD, sums, body.operand(instruction, 2));
            }
            default -> {
                body.setOpcode(instruction, counterpart(body.opcode(instruction)));
                yield instruction;
            }
        };
    }

    private static Opcode counterpart(Opcode relaxed) {
        return switch (relaxed) {
            case I8X16_RELAXED_SWIZZLE -> Opcode.I8X16_SWIZZLE;
            case I32X4_RELAXED_TRUNC_F32X4_S -> Opcode.I32X4_TRUNC_SAT_F32X4_S;
            case I32X4_RELAXED_TRUNC_F32X4_U -> Opcode.I32X4_TRUNC_SAT_F32X4_U;
            case I32X4_RELAXED_TRUNC_F64X2_S_ZERO -> Opcode.I32X4_TRUNC_SAT_F64X2_S_ZERO;
            case I32X4_RELAXED_TRUNC_F64X2_U_ZERO -> Opcode.I32X4_TRUNC_SAT_F64X2_U_ZERO;
            case I8X16_RELAXED_LANESELECT,
                    I16X8_RELAXED_LANESELECT,
                    I32X4_RELAXED_LANESELECT,
                    I64X2_RELAXED_LANESELECT -> Opcode.V128_BITSELECT;
            case F32X4_RELAXED_MIN -> Opcode.F32X4_MIN;
            case F32X4_RELAXED_MAX -> Opcode.F32X4_MAX;
            case F64X2_RELAXED_MIN -> Opcode.F64X2_MIN;
            case F64X2_RELAXED_MAX -> Opcode.F64X2_MAX;
            case I16X8_RELAXED_Q15MULR_S -> Opcode.I16X8_Q15MULR_SAT_S;
            default -> throw new IllegalArgumentException("no one operation stands for " + relaxed);
        };
    }

    private int accumulate(Opcode combine, Opcode multiply, int instruction) {
        int product = out.compute(multiply, body.operand(instruction, 0), body.operand(instruction, 1));
        return out.compute(combine, body.operand(instruction, 2), product);
    }

    private int dotProduct(int instruction) {
        int left = body.operand(instruction, 0);
        int right = body.operand(instruction, 1);
        int even = multiplyUpperBytes(shift(Opcode.I16X8_SHL, left), shift(Opcode.I16X8_SHL, right));
        return out.compute(Opcode.I16X8_ADD_SAT_S, even, multiplyUpperBytes(left, right));
    }

    private int multiplyUpperBytes(int left, int right) {
        return out.compute(Opcode.I16X8_MUL, shift(Opcode.I16X8_SHR_S, left), shift(Opcode.I16X8_SHR_S, right));
    }

    private int shift(Opcode opcode, int lanes) {
        return out.compute(opcode, lanes, out.constant(ValueType.I32, Byte.SIZE));
    }
}
