package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Objects;

/** Writes integer operations before one instruction. Each takes its width from its first operand. */
public final class Arithmetic {
    private final Body body;
    private final int position;

    public Arithmetic(Body body, int position) {
        this.body = body;
        this.position = position;
        body.setCurrentLocation(body.location(position));
    }

    /** A constant with the type of a value. */
    public int like(int value, long bits) {
        int type = body.type(value);
        return Edits.insertInteger(body, position, type, type == ValueType.I32 ? (int) bits : bits);
    }

    public int apply(Opcode opcode, int... operands) {
        int type = Objects.requireNonNull(opcode.signature()).results()[0];
        return Edits.insert(body, position, opcode, type, operands);
    }

    public int add(int a, int b) {
        return either(Opcode.I32_ADD, Opcode.I64_ADD, a, b);
    }

    public int subtract(int a, int b) {
        return either(Opcode.I32_SUB, Opcode.I64_SUB, a, b);
    }

    public int and(int a, int b) {
        return either(Opcode.I32_AND, Opcode.I64_AND, a, b);
    }

    public int multiply(int a, long factor) {
        return Long.bitCount(factor) == 1
                ? shift(Opcode.I32_SHL, Opcode.I64_SHL, a, Long.numberOfTrailingZeros(factor))
                : either(Opcode.I32_MUL, Opcode.I64_MUL, a, like(a, factor));
    }

    public int shiftUnsigned(int a, int distance) {
        return shift(Opcode.I32_SHR_U, Opcode.I64_SHR_U, a, distance);
    }

    public int shiftSigned(int a, int distance) {
        return shift(Opcode.I32_SHR_S, Opcode.I64_SHR_S, a, distance);
    }

    private int shift(Opcode narrow, Opcode wide, int a, int distance) {
        return distance == 0 ? a : either(narrow, wide, a, like(a, distance));
    }

    private int either(Opcode narrow, Opcode wide, int a, int b) {
        return apply(body.type(a) == ValueType.I32 ? narrow : wide, a, b);
    }
}
