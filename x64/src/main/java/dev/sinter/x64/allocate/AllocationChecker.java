package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.BASE;
import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.INDEX;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;

import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Proves that allocated code computes what its input does, knowing nothing of how it was allocated. It runs the code on
 * {@link Holdings}, to a fixed point over all paths, and requires each instruction to find the values that it named in
 * the input.
 */
final class AllocationChecker {
    private final MachineFunction input;
    private final AllocatedFunction allocated;
    private final MachineFunction code;
    private final IntList origins;
    private boolean changesInstance;
    private Holdings state;

    private AllocationChecker(MachineFunction input, AllocatedFunction allocated, IntList origins) {
        this.input = input;
        this.allocated = allocated;
        this.code = allocated.code();
        this.origins = origins;
        this.state = Holdings.atEntry(input, allocated.spillBytes());
        for (int at = 0; at < input.count(); at++) {
            changesInstance |= input.operand(at, RESULT) == Registers.INSTANCE;
        }
    }

    /**
     * @param origins for each allocated instruction, the one of the input that it claims to be, or none for a move
     * @throws IllegalStateException at the first instruction that is wrong
     */
    static void check(MachineFunction input, AllocatedFunction allocated, IntList origins) {
        new AllocationChecker(input, allocated, origins).run();
    }

    /** Knowledge only shrinks as paths are added, so a failure on the way is a failure at the fixed point too. */
    private void run() {
        Holdings[] entries = new Holdings[code.blockCount()];
        entries[0] = state;
        BitSet stale = new BitSet();
        stale.set(0);
        for (int block = 0; !stale.isEmpty(); block = Math.max(stale.nextSetBit(block), stale.nextSetBit(0))) {
            stale.clear(block);
            state = entries[block].copy();
            checkBlock(block);
            for (int side = 0; side < code.successors(block).length; side++) {
                int successor = code.successors(block)[side];
                if (code.isExceptional(block, side)) {
                    loseResult();
                }
                if (entries[successor] == null) {
                    entries[successor] = state.copy();
                    stale.set(successor);
                } else if (entries[successor].retainCommon(state)) {
                    stale.set(successor);
                }
            }
        }
    }

    /** An exception brings nothing in the registers that a call may write. Its edge is the last of its block. */
    private void loseResult() {
        for (int rest = Registers.CALLER_SAVED; rest != 0; rest &= rest - 1) {
            state.setRegister(Integer.numberOfTrailingZeros(rest), new int[0]);
        }
    }

    private void checkBlock(int block) {
        int expected = input.start(block);
        for (int at = code.start(block); at < code.end(block); at++) {
            int origin = origins.getInt(at);
            if (origin == NONE) {
                checkMove(at);
            } else if (isConstant(origin)) {
                checkConstant(at, origin);
            } else {
                expected = passCopies(expected);
                require(origin == expected++, at, "is out of order");
                checkOperands(at, origin);
                write(at, origin);
            }
        }
        boolean isSameFlow = Arrays.equals(code.successors(block), input.successors(block));
        require(expected == input.end(block) && isSameFlow, code.end(block) - 1, "ends the block wrongly");
        if (input.arguments(block).length > 0) {
            state.rename(input.parameters(input.successors(block)[0]), input.arguments(block));
        }
    }

    /** Where r15 changes, a load through it must stay in its place like any other instruction. */
    private boolean isConstant(int origin) {
        return input.isRecomputable(origin)
                && Registers.isVirtual(input.operand(origin, RESULT))
                && !(changesInstance && input.operand(origin, BASE) == Registers.INSTANCE);
    }

    /** A copy of the input only gives a value another name, and a constant may be made anywhere. */
    private int passCopies(int start) {
        int at = start;
        for (; input.instruction(at) == Instruction.COPY || isConstant(at); at++) {
            if (!isConstant(at)) {
                state.rename(new int[] {input.operand(at, RESULT)}, new int[] {input.operand(at, FIRST)});
            }
        }
        return at;
    }

    private void checkMove(int at) {
        Instruction instruction = code.instruction(at);
        int result = code.operand(at, RESULT);
        int bytes = instruction.memoryBytes(code.size(at));
        switch (instruction) {
            case COPY -> {
                int source = code.operand(at, FIRST);
                require((result < Registers.XMM0) == (source < Registers.XMM0), at, "mixes kinds of register");
                set(at, result, state.inRegister(source));
            }
            case XCHG -> {
                int[] earlier = state.inRegister(result);
                set(at, result, state.inRegister(code.operand(at, SECOND)));
                set(at, code.operand(at, SECOND), earlier);
            }
            case MOV, VMOVSD, VMOVUPS -> set(at, result, state.load(slot(at, bytes), bytes));
            case MOV_STORE, VMOVSD_STORE, VMOVUPS_STORE ->
                state.store(slot(at, bytes), bytes, state.inRegister(code.operand(at, FIRST)));
            default -> require(false, at, "is not a move");
        }
    }

    private void checkConstant(int at, int origin) {
        int[] name = {input.operand(origin, RESULT)};
        if (code.instruction(at) == Instruction.MOV_STORE_IMMEDIATE) {
            long value = input.immediate(origin);
            boolean isSame = input.instruction(origin) == Instruction.MOVE_IMMEDIATE && code.immediate(at) == value;
            require(isSame && value == (int) value, at, "stores another constant");
            state.store(slot(at, code.size(at)), code.size(at), name);
        } else {
            require(isUnchanged(at, origin) && hasSameAddress(at, origin), at, "makes another constant");
            set(at, code.operand(at, RESULT), name);
        }
    }

    private void checkOperands(int at, int origin) {
        Instruction instruction = input.instruction(origin);
        if (code.instruction(at) == Instruction.LEA && instruction != Instruction.LEA) {
            require(isSum(at, origin), at, "is not the sum");
            return;
        }
        require(isUnchanged(at, origin), at, "is another instruction");
        require(!input.hasAddress(origin) || hasSameAddress(at, origin), at, "has the wrong address");
        Condition condition = input.condition(origin);
        boolean isStraight = reads(at, origin, FIRST, SECOND) && code.condition(at) == condition;
        boolean isCommuted = instruction.has(Trait.COMMUTES)
                && reads(at, origin, SECOND, FIRST)
                && code.condition(at) == (instruction.has(Trait.CONDITIONAL) ? condition.negated() : condition);
        require(isStraight || isCommuted, at, "reads the wrong value");
        require(!instruction.form().isTied() || code.operand(at, RESULT) == code.operand(at, FIRST), at, "is untied");
        int implicit = input.implicitReads(origin) | Registers.bit(Registers.INSTANCE);
        for (int rest = implicit; rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            require(holds(register, register), at, "finds the wrong value in " + Registers.name(register));
        }
    }

    private boolean isUnchanged(int at, int origin) {
        return code.instruction(at) == input.instruction(origin)
                && code.size(at) == input.size(origin)
                && code.immediate(at) == input.immediate(origin);
    }

    private boolean hasSameAddress(int at, int origin) {
        return holds(code.operand(at, BASE), input.operand(origin, BASE))
                && holds(code.operand(at, INDEX), input.operand(origin, INDEX))
                && code.scale(at) == input.scale(origin)
                && code.displacement(at) == input.displacement(origin);
    }

    private boolean isSum(int at, int origin) {
        boolean isImmediate = input.instruction(origin) == Instruction.ADD_IMMEDIATE;
        return (isImmediate || input.instruction(origin) == Instruction.ADD)
                && !input.hasAddress(origin)
                && !input.areFlagsLiveAfter(origin)
                && code.size(at) == input.size(origin)
                && holds(code.operand(at, BASE), input.operand(origin, FIRST))
                && holds(code.operand(at, INDEX), input.operand(origin, SECOND))
                && code.scale(at) == 0
                && code.displacement(at) == (isImmediate ? (int) input.immediate(origin) : 0);
    }

    /** Whether the instruction reads these operands of its origin as FIRST and SECOND, and THIRD as itself. */
    private boolean reads(int at, int origin, int asFirst, int asSecond) {
        boolean isFolded = code.hasAddress(at) && !input.hasAddress(origin);
        for (int slot = FIRST; slot < BASE; slot++) {
            int name = input.operand(origin, slot == FIRST ? asFirst : slot == SECOND ? asSecond : slot);
            if (isFolded && slot == code.instruction(at).form().rm()) {
                int bytes = code.instruction(at).memoryBytes(code.size(at));
                if (bytes == 0 || code.operand(at, slot) != NONE || !state.slotHolds(slot(at, bytes), bytes, name)) {
                    return false;
                }
            } else if (!holds(code.operand(at, slot), name)) {
                return false;
            }
        }
        return true;
    }

    private boolean holds(int register, int name) {
        if (name < 0 || name == Registers.RSP) {
            return register == name;
        }
        return Registers.isPhysical(register) && state.registerHolds(register, name);
    }

    private void write(int at, int origin) {
        for (int rest = input.instruction(origin).clobbers(); rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            define(at, register, register);
        }
        int name = input.operand(origin, RESULT);
        if (name != NONE) {
            define(at, code.operand(at, RESULT), name);
        }
    }

    /** No path from the entry holds a virtual register before its definition, so only other names can be stale. */
    private void define(int at, int register, int name) {
        if (Registers.isPhysical(name)) {
            state.forget(name);
        } else {
            require((input.registerClass(name).registers() & Registers.bit(register)) != 0, at, "has the wrong class");
        }
        set(at, register, new int[] {name});
    }

    private void set(int at, int register, int[] names) {
        require(Registers.isPhysical(register) && register != Registers.RSP, at, "writes no usable register");
        boolean isUnsaved = (Registers.CALLEE_SAVED & ~allocated.savedRegisters() & Registers.bit(register)) != 0;
        require(!isUnsaved, at, "writes a register that is not saved");
        state.setRegister(register, names);
    }

    private int slot(int at, int bytes) {
        int offset = code.displacement(at);
        boolean isInFrame = offset >= 0 && offset % Long.BYTES == 0 && offset + bytes <= allocated.spillBytes();
        require(code.operand(at, BASE) == Registers.RSP && code.operand(at, INDEX) == NONE, at, "is not on the stack");
        require(isInFrame, at, "is outside the frame");
        return offset;
    }

    private void require(boolean condition, int at, String complaint) {
        if (!condition) {
            int origin = origins.getInt(at);
            throw new IllegalStateException("wrong register allocation: `" + MachinePrinter.instruction(code, at) + "` "
                    + (origin == NONE ? "" : "for `" + MachinePrinter.instruction(input, origin) + "` ") + complaint);
        }
    }
}
