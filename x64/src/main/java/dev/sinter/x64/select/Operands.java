package dev.sinter.x64.select;

import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Trait;
import org.jspecify.annotations.Nullable;

/** What an instruction does with the registers that it names. */
final class Operands {
    static final long ALL_BITS = -1;

    private Operands() {}

    /** The class of the register that it writes if it is given no address to write to; null if it writes none. */
    static @Nullable RegisterClass resultClass(Instruction instruction) {
        return switch (instruction.form()) {
            case BARE, M, TEST_RM, TEST_MR -> null;
            default -> instruction.takesVector(MachineFunction.RESULT) ? RegisterClass.VECTOR : RegisterClass.INTEGER;
        };
    }

    /** The bits of an integer register that may affect what the instruction does. */
    static long bitsRead(Instruction instruction, int size, int slot, long immediate) {
        Form form = instruction.form();
        if (slot == MachineFunction.SECOND && (form == Form.RMV || instruction == Instruction.BT)) {
            return instruction == Instruction.BZHI ? lowBytes(1) : countBits(size);
        }
        if (slot == form.rm() && instruction.memoryBytes(size) != 0) {
            return lowBytes(instruction.memoryBytes(size));
        }
        // A result of one or two bytes keeps the rest of the register.
        if (!instruction.has(Trait.SIZED) || (form.isTied() && slot == MachineFunction.FIRST && size < Integer.BYTES)) {
            return ALL_BITS;
        }
        return instruction == Instruction.AND_IMMEDIATE ? lowBytes(size) & immediate : lowBytes(size);
    }

    /** The bits of a count that a shift of this size reads. */
    static long countBits(int size) {
        return size == Long.BYTES ? Long.SIZE - 1 : Integer.SIZE - 1;
    }

    static long lowBytes(int count) {
        return count >= Long.BYTES ? ALL_BITS : (1L << (Byte.SIZE * count)) - 1;
    }

    static int sizeOf(int type) {
        return switch (type) {
            case ValueType.I32, ValueType.F32 -> Integer.BYTES;
            case ValueType.V128 -> 2 * Long.BYTES;
            default -> Long.BYTES;
        };
    }

    /** The instruction that loads a whole value of a type. */
    static Instruction load(int type) {
        return switch (type) {
            case ValueType.F32 -> Instruction.VMOVSS;
            case ValueType.F64 -> Instruction.VMOVSD;
            case ValueType.V128 -> Instruction.VMOVUPS;
            default -> Instruction.MOV;
        };
    }
}
