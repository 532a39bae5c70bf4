package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Opcode;
import org.jspecify.annotations.Nullable;

/** The comparisons that have an exact opposite, with which a branch can test either way for the same bytes. */
public final class Negations {
    private Negations() {}

    public static boolean isComparison(Opcode opcode) {
        return of(opcode) != null || opcode == Opcode.I32_EQZ || opcode == Opcode.I64_EQZ;
    }

    public static @Nullable Opcode of(Opcode comparison) {
        return switch (comparison) {
            case I32_EQ -> Opcode.I32_NE;
            case I32_NE -> Opcode.I32_EQ;
            case I32_LT_S -> Opcode.I32_GE_S;
            case I32_LT_U -> Opcode.I32_GE_U;
            case I32_GT_S -> Opcode.I32_LE_S;
            case I32_GT_U -> Opcode.I32_LE_U;
            case I32_LE_S -> Opcode.I32_GT_S;
            case I32_LE_U -> Opcode.I32_GT_U;
            case I32_GE_S -> Opcode.I32_LT_S;
            case I32_GE_U -> Opcode.I32_LT_U;
            case I64_EQ -> Opcode.I64_NE;
            case I64_NE -> Opcode.I64_EQ;
            case I64_LT_S -> Opcode.I64_GE_S;
            case I64_LT_U -> Opcode.I64_GE_U;
            case I64_GT_S -> Opcode.I64_LE_S;
            case I64_GT_U -> Opcode.I64_LE_U;
            case I64_LE_S -> Opcode.I64_GT_S;
            case I64_LE_U -> Opcode.I64_GT_U;
            case I64_GE_S -> Opcode.I64_LT_S;
            case I64_GE_U -> Opcode.I64_LT_U;
            case F32_EQ -> Opcode.F32_NE;
            case F32_NE -> Opcode.F32_EQ;
            case F64_EQ -> Opcode.F64_NE;
            case F64_NE -> Opcode.F64_EQ;
            default -> null;
        };
    }
}
