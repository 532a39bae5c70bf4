package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import java.util.List;

/** Allocated code, written in a few words. */
final class Sketch {
    final MachineFunction code = new MachineFunction(0);
    private int spillBytes;
    private int savedRegisters;

    Sketch() {
        code.startBlock(1);
    }

    Sketch frame(int spillBytes, int savedRegisters) {
        this.spillBytes = spillBytes;
        this.savedRegisters = savedRegisters;
        return this;
    }

    Sketch block(float frequency) {
        code.startBlock(frequency);
        return this;
    }

    Sketch add(Instruction instruction, int size, int result, int first, int second) {
        code.add(instruction, size, result, first, second);
        return this;
    }

    Sketch add(Instruction instruction, long immediate) {
        return add(instruction, 8, NONE, NONE, NONE).with(immediate);
    }

    /** An instruction that shows a number. */
    Sketch mark(int number) {
        return add(Instruction.MOV_STORE_IMMEDIATE, 1, NONE, NONE, NONE).at(Registers.R12, number);
    }

    Sketch with(long immediate) {
        code.setImmediate(code.count() - 1, immediate);
        return this;
    }

    Sketch when(Condition condition) {
        code.setCondition(code.count() - 1, condition);
        return this;
    }

    Sketch at(int base, int displacement) {
        code.setAddress(code.count() - 1, base, NONE, 0, displacement);
        return this;
    }

    Sketch end(Instruction terminator, int... successors) {
        code.setSuccessors(code.blockCount() - 1, successors);
        return add(terminator, 0);
    }

    FunctionCode emit() {
        return new Emitter(Level.O2).emit(new AllocatedFunction(code, spillBytes, savedRegisters));
    }

    List<String> lines() {
        return new Disassembly(emit().bytes).lines();
    }
}
