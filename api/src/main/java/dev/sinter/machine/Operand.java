package dev.sinter.machine;

/** What inserted code works on: a constant, a register, an access's address, a counter or a scratch register. */
public sealed interface Operand permits Register, Constant, Given {
    /** An integer. A call converts it to its parameter's type, which must hold it. */
    static Operand of(long value) {
        return new Constant(value);
    }

    /** For a {@code float} or {@code double} parameter. */
    static Operand of(double value) {
        return new Constant(value);
    }
}
