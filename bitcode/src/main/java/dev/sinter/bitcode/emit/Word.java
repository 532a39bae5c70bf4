package dev.sinter.bitcode.emit;

import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Locale;

/** The operations that i32 and i64 both have. */
public enum Word {
    ADD(Opcode.I32_ADD, Opcode.I64_ADD),
    SUB(Opcode.I32_SUB, Opcode.I64_SUB),
    OR(Opcode.I32_OR, Opcode.I64_OR),
    XOR(Opcode.I32_XOR, Opcode.I64_XOR),
    SHL(Opcode.I32_SHL, Opcode.I64_SHL),
    SHR_S(Opcode.I32_SHR_S, Opcode.I64_SHR_S),
    SHR_U(Opcode.I32_SHR_U, Opcode.I64_SHR_U),
    ROTL(Opcode.I32_ROTL, Opcode.I64_ROTL),
    ROTR(Opcode.I32_ROTR, Opcode.I64_ROTR),
    AND(Opcode.I32_AND, Opcode.I64_AND),
    MUL(Opcode.I32_MUL, Opcode.I64_MUL),
    DIV_S(Opcode.I32_DIV_S, Opcode.I64_DIV_S),
    DIV_U(Opcode.I32_DIV_U, Opcode.I64_DIV_U),
    REM_S(Opcode.I32_REM_S, Opcode.I64_REM_S),
    REM_U(Opcode.I32_REM_U, Opcode.I64_REM_U),
    EQ(Opcode.I32_EQ, Opcode.I64_EQ),
    NE(Opcode.I32_NE, Opcode.I64_NE),
    GT_U(Opcode.I32_GT_U, Opcode.I64_GT_U),
    GE_U(Opcode.I32_GE_U, Opcode.I64_GE_U),
    LT_U(Opcode.I32_LT_U, Opcode.I64_LT_U),
    LE_U(Opcode.I32_LE_U, Opcode.I64_LE_U),
    GT_S(Opcode.I32_GT_S, Opcode.I64_GT_S),
    GE_S(Opcode.I32_GE_S, Opcode.I64_GE_S),
    LT_S(Opcode.I32_LT_S, Opcode.I64_LT_S),
    LE_S(Opcode.I32_LE_S, Opcode.I64_LE_S),
    EQZ(Opcode.I32_EQZ, Opcode.I64_EQZ),
    CLZ(Opcode.I32_CLZ, Opcode.I64_CLZ),
    CTZ(Opcode.I32_CTZ, Opcode.I64_CTZ),
    POPCNT(Opcode.I32_POPCNT, Opcode.I64_POPCNT);

    private static final Word[] ALL = values();

    private final Opcode narrow;
    private final Opcode wide;

    Word(Opcode narrow, Opcode wide) {
        this.narrow = narrow;
        this.wide = wide;
    }

    public static Word of(Op op) {
        return switch (op) {
            case ADD -> ADD;
            case SUB -> SUB;
            case MUL -> MUL;
            case UDIV -> DIV_U;
            case SDIV -> DIV_S;
            case UREM -> REM_U;
            case SREM -> REM_S;
            case SHL -> SHL;
            case LSHR -> SHR_U;
            case ASHR -> SHR_S;
            case AND -> AND;
            case OR -> OR;
            case XOR -> XOR;
            default -> throw new IllegalArgumentException(op + " is not an operation on integers");
        };
    }

    public static Word of(Comparison comparison) {
        return ALL[EQ.ordinal() + comparison.ordinal() - Comparison.EQ.ordinal()];
    }

    Opcode on(int type) {
        return type == ValueType.I32 ? narrow : wide;
    }

    /** Whether a second operand of zero leaves the first as it is. */
    boolean ignoresZero() {
        return compareTo(ROTR) <= 0;
    }

    /** How the names of WebAssembly's operations spell it. */
    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
