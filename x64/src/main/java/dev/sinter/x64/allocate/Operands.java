package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.BASE;
import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;

import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.Arrays;

/** What each operand of a function asks of the allocator. */
final class Operands {
    private final MachineFunction code;

    /** For each register that is recomputed rather than spilled, the instruction that does it. */
    private final int[] recipes;

    Operands(MachineFunction code) {
        this.code = code;
        this.recipes = new int[code.registerCount()];
        Arrays.fill(recipes, NONE);
        findRecipes();
    }

    private void findRecipes() {
        boolean changesInstance = false;
        for (int at = 0; at < code.count(); at++) {
            int result = code.operand(at, RESULT);
            changesInstance |= result == Registers.INSTANCE;
            if (code.isRecomputable(at) && Registers.isVirtual(result)) {
                recipes[result] = at;
            } else if (Registers.isVirtual(result) && code.instruction(at) == Instruction.COPY) {
                requireStorable(code.operand(at, FIRST));
            }
        }
        for (int block = 0; block < code.blockCount(); block++) {
            for (int argument : code.arguments(block)) {
                requireStorable(argument);
            }
        }
        for (int register = 0; changesInstance && register < recipes.length; register++) {
            if (isRecomputed(register) && code.operand(recipes[register], BASE) == Registers.INSTANCE) {
                recipes[register] = NONE;
            }
        }
    }

    /** A copy's target may be on the stack, and no integer register is kept free to recompute a value for it in. */
    private void requireStorable(int source) {
        if (isRecomputed(source) && code.registerClass(source) == RegisterClass.INTEGER) {
            long immediate = code.immediate(recipes[source]);
            if (code.instruction(recipes[source]) != Instruction.MOVE_IMMEDIATE || immediate != (int) immediate) {
                recipes[source] = NONE;
            }
        }
    }

    MachineFunction code() {
        return code;
    }

    int recipe(int register) {
        return recipes[register];
    }

    boolean isRecomputed(int register) {
        return recipes[register] != NONE;
    }

    /** Whether the instruction starts by moving FIRST, from wherever it is, to RESULT. */
    boolean copiesFirst(int at) {
        Instruction instruction = code.instruction(at);
        return instruction == Instruction.COPY || (instruction.form().isTied() && code.operand(at, RESULT) != NONE);
    }

    /** Whether the operand is a virtual register that must be live here. A copy of a constant is made afresh. */
    boolean isRead(int at, int slot) {
        int register = code.operand(at, slot);
        return Registers.isVirtual(register) && !(slot == FIRST && isRecomputed(register) && copiesFirst(at));
    }

    /** Whether the operand must survive the move of FIRST to RESULT, and so cannot share RESULT's register. */
    boolean isReadLate(int at, int slot) {
        if (slot == FIRST || !copiesFirst(at)) {
            return false;
        }
        int first = code.operand(at, FIRST);
        return code.operand(at, slot) != first && !(slot == SECOND && mayCommute(at));
    }

    /** Whether a tied instruction may take SECOND for FIRST, wherever FIRST turns out to be. */
    boolean mayCommute(int at) {
        int first = code.operand(at, FIRST);
        return code.instruction(at).has(Trait.COMMUTES)
                && !code.hasAddress(at)
                && Registers.isVirtual(first)
                && fitsMemoryOperand(at, first);
    }

    /** Whether an operand that is read will do in its stack slot. */
    boolean mayBeOnStack(int at, int slot) {
        return (slot == FIRST && copiesFirst(at))
                || (slot == code.instruction(at).form().rm() && fitsMemoryOperand(at, code.operand(at, slot)));
    }

    private boolean fitsMemoryOperand(int at, int register) {
        Instruction instruction = code.instruction(at);
        int bytes = instruction.memoryBytes(code.size(at));
        return bytes > 0
                && bytes <= code.registerClass(register).bytes()
                && !isRecomputed(register)
                && !instruction.has(Trait.STORES);
    }
}
