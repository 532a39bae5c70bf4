package dev.sinter.machine;

import java.util.EnumSet;
import java.util.Set;

/** The processor's registers. As an argument, a vector register gives its lowest lane. */
public enum Register implements Operand {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    /** The instance. If the module defines an unshared memory 0, that starts here. */
    R15,
    XMM0,
    XMM1,
    XMM2,
    XMM3,
    XMM4,
    XMM5,
    XMM6,
    XMM7,
    XMM8,
    XMM9,
    XMM10,
    XMM11,
    XMM12,
    XMM13,
    XMM14,
    XMM15,
    /** All the status flags, which are live or dead together. They are no operand, but {@code set} reads them. */
    FLAGS;

    private static final Register[] ALL = values();

    /** Whether it is one of {@link #XMM0} to {@link #XMM15}. */
    public boolean isVector() {
        return compareTo(XMM0) >= 0 && this != FLAGS;
    }

    /** The ordinals are the back end's own numbers. */
    static Set<Register> among(long mask) {
        Set<Register> registers = EnumSet.noneOf(Register.class);
        for (long rest = mask; rest != 0; rest &= rest - 1) {
            registers.add(ALL[Long.numberOfTrailingZeros(rest)]);
        }
        return registers;
    }
}
