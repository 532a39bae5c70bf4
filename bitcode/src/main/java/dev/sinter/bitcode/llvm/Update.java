package dev.sinter.bitcode.llvm;

/** The operations of {@code atomicrmw}, in the order of their codes. */
public enum Update {
    XCHG,
    ADD,
    SUB,
    AND,
    NAND,
    OR,
    XOR,
    MAX,
    MIN,
    UMAX,
    UMIN,
    FADD,
    FSUB,
    FMAX,
    FMIN,
    UINC_WRAP,
    UDEC_WRAP,
    USUB_COND,
    USUB_SAT,
    FMAXIMUM,
    FMINIMUM;

    public boolean isOnFloats() {
        return name().startsWith("F");
    }
}
