package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.x64.machine.RegisterClass;

/**
 * What can be put in a register anywhere.
 *
 * @param opcode that of a literal, or {@code instance.constant} or {@code code.address}
 * @param low a literal's bits, with zeros above 32 of them; or else the field or the symbol
 */
record Constant(Opcode opcode, int type, long low, long high) {
    static Constant literal(int type, long low, long high) {
        long bits = low & Operands.lowBytes(Operands.sizeOf(type));
        return new Constant(Constants.opcode(type), type, bits, high);
    }

    static Constant of(Body body, int value) {
        Opcode opcode = body.opcode(value);
        return opcode == Opcode.INSTANCE_CONSTANT || opcode == Opcode.CODE_ADDRESS
                ? new Constant(opcode, body.type(value), body.immediate(value), 0)
                : literal(body.type(value), body.immediate(value), body.extra(value));
    }

    boolean isInteger() {
        return opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST;
    }

    /** Whether it costs less to make again than to keep in a register. */
    boolean isCheap() {
        return isInteger() ? low == (int) low || low >>> Integer.SIZE == 0 : isAll(0);
    }

    /** Whether it is a float or a vector whose halves are both this. */
    boolean isAll(long half) {
        return RegisterClass.of(type) != RegisterClass.INTEGER
                && opcode != Opcode.INSTANCE_CONSTANT
                && low == half
                && high == half;
    }

    /** Whether it is made by a load from the pool. */
    boolean isPooled() {
        return (opcode == Opcode.F32_CONST || opcode == Opcode.F64_CONST || opcode == Opcode.V128_CONST)
                && !isAll(0)
                && !isAll(-1);
    }

    // The generated methods would be linked at run time, which delays the first compilation.
    @Override
    public boolean equals(Object other) {
        return other instanceof Constant that
                && opcode == that.opcode
                && type == that.type
                && low == that.low
                && high == that.high;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(31 * low + high);
    }
}
