package dev.sinter.bitcode.llvm;

import java.util.Locale;

/** What an {@link Instruction} does. */
public enum Op {
    // Integers, in the order of their codes.
    ADD,
    SUB,
    MUL,
    UDIV,
    SDIV,
    UREM,
    SREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,

    // Floats.
    FADD,
    FSUB,
    FMUL,
    FDIV,
    FREM,
    FNEG,

    // Conversions, in the order of their codes as far as the last.
    TRUNC,
    ZEXT,
    SEXT,
    FPTOUI,
    FPTOSI,
    UITOFP,
    SITOFP,
    FPTRUNC,
    FPEXT,
    BITCAST,

    // Others with no effect.
    ARGUMENT,
    PHI,
    COMPARE,
    SELECT,
    FREEZE,
    GETELEMENTPTR,
    EXTRACTELEMENT,
    INSERTELEMENT,
    SHUFFLEVECTOR,
    EXTRACTVALUE,
    INSERTVALUE,
    ALLOCA,
    LOAD,

    // Effects.
    STORE,
    CALL,
    VA_ARG,
    FENCE,
    CMPXCHG,
    ATOMICRMW,
    LANDINGPAD,
    CATCHPAD,
    CLEANUPPAD,

    // Terminators.
    RET,
    BR,
    SWITCH,
    INDIRECTBR,
    INVOKE,
    CATCHSWITCH,
    CLEANUPRET,
    RESUME,
    UNREACHABLE;

    public boolean isBinary() {
        return compareTo(FREM) <= 0;
    }

    public boolean isShift() {
        return this == SHL || this == LSHR || this == ASHR;
    }

    public boolean isBitwise() {
        return this == AND || this == OR || this == XOR;
    }

    public boolean isConversion() {
        return compareTo(TRUNC) >= 0 && compareTo(BITCAST) <= 0;
    }

    public boolean hasEffect() {
        return compareTo(STORE) >= 0;
    }

    /** Whether it starts a block that only WebAssembly's exceptions enter. */
    public boolean isPad() {
        return this == CATCHSWITCH || this == CATCHPAD || this == CLEANUPPAD;
    }

    public boolean isTerminator() {
        return compareTo(RET) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
