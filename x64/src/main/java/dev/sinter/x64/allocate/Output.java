package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

/** The allocated code as it is written, with the instruction of the input that each of its own stands for. */
final class Output {
    private final MachineFunction input;
    private final MachineFunction code;
    private final IntArrayList origins;
    private int written;

    Output(MachineFunction input) {
        this.input = input;
        this.code = input.emptyCopy();
        this.origins = new IntArrayList(input.count());
    }

    MachineFunction code() {
        return code;
    }

    /** {@link MachineFunction#NONE} for the allocator's own moves. */
    IntList origins() {
        return origins;
    }

    int savedRegisters() {
        return written & Registers.CALLEE_SAVED;
    }

    /** Adds a move of the allocator's own. */
    int add(Instruction instruction, int result, int first, int second) {
        origins.add(MachineFunction.NONE);
        int at = code.add(instruction, Long.BYTES, result, first, second);
        setResult(at, result);
        return at;
    }

    /** Adds an instruction of the input, whose virtual registers the caller must replace. */
    int addFromInput(int origin) {
        origins.add(origin);
        return code.addFrom(input, origin);
    }

    int addInPlaceOf(int origin, Instruction instruction, int size) {
        origins.add(origin);
        return code.add(instruction, size);
    }

    void setResult(int at, int register) {
        code.setOperand(at, MachineFunction.RESULT, register);
        written |= register == MachineFunction.NONE ? 0 : Registers.bit(register);
    }
}
