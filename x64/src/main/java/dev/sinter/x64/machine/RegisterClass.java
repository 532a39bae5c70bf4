package dev.sinter.x64.machine;

import dev.sinter.wasm.type.ValueType;

/** What a virtual register holds, and so which registers and how large a stack slot can hold it. */
public enum RegisterClass {
    /** Always moved and spilled whole, so that the clear upper half of an i32 survives. */
    INTEGER(Registers.INTEGERS, 8),
    /** The lowest lane of a vector register. The other lanes hold anything. */
    FLOAT(Registers.VECTORS, 8),
    VECTOR(Registers.VECTORS, 16);

    private final int registers;
    private final int bytes;

    RegisterClass(int registers, int bytes) {
        this.registers = registers;
        this.bytes = bytes;
    }

    public static RegisterClass of(int valueType) {
        return switch (valueType) {
            case ValueType.F32, ValueType.F64 -> FLOAT;
            case ValueType.V128 -> VECTOR;
            default -> INTEGER;
        };
    }

    /** The widest class that a physical register belongs to. */
    public static RegisterClass ofPhysical(int register) {
        return register < Registers.XMM0 ? INTEGER : VECTOR;
    }

    /** The mask of those that can be allocated. */
    public int registers() {
        return registers;
    }

    public int bytes() {
        return bytes;
    }
}
