package dev.sinter.x64.select;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Puts constants in registers: cheap ones just before each use, and the others before the loop that uses them. */
final class ConstantPlacer {
    private final Body body;
    private final Draft draft;
    private final float[] frequencies;

    /** For each block that the walk has yet to reach, the registers that it must fill for the loops that follow it. */
    private final Int2ObjectOpenHashMap<Map<Constant, Integer>> hoisted = new Int2ObjectOpenHashMap<>();

    /** @param frequencies those of the body's blocks */
    ConstantPlacer(Body body, Draft draft, float[] frequencies) {
        this.body = body;
        this.draft = draft;
        this.frequencies = frequencies;
    }

    /** The block that makes the constants that are worth keeping for a block, or {@link Body#NONE}. */
    private int home(int block) {
        int header = body.flow().loops().innermost(block);
        if (header == Body.NONE) {
            return Body.NONE;
        }
        int before = body.flow().dominators().parent(header);
        return frequencies[before] < frequencies[block] ? before : Body.NONE;
    }

    /** Whether a block had better read the constant from the pool than from a register. */
    boolean staysInPool(Constant constant, int block) {
        return constant.isPooled() && home(block) == Body.NONE;
    }

    /** A register that has the constant at this point of a block. */
    int register(Constant constant, int block) {
        int home = constant.isCheap() ? Body.NONE : home(block);
        if (home == Body.NONE) {
            int register = draft.temporary(RegisterClass.of(constant.type()));
            make(constant, register);
            return register;
        }
        Map<Constant, Integer> registers = hoisted.get(home);
        if (registers == null) {
            registers = new LinkedHashMap<>();
            hoisted.put(home, registers);
        }
        Integer register = registers.get(constant);
        if (register == null) {
            register = draft.temporary(RegisterClass.of(constant.type()));
            registers.put(constant, register);
        }
        return register;
    }

    /** Adds a group with what the loops after a block have asked of it. */
    void makeHoisted(int block) {
        Map<Constant, Integer> registers = hoisted.remove(block);
        if (registers != null) {
            draft.startGroup();
            for (Map.Entry<Constant, Integer> entry : registers.entrySet()) {
                make(entry.getKey(), entry.getValue());
            }
        }
    }

    /** Adds one instruction, which keeps the flags. */
    void make(Constant constant, int register) {
        int at;
        if (constant.isInteger()) {
            at = draft.add(Instruction.MOVE_IMMEDIATE, Long.BYTES, register, NONE, constant.low());
        } else if (constant.isAll(0) || constant.isAll(-1)) {
            at = draft.add(constant.isAll(0) ? Instruction.VECTOR_ZERO : Instruction.VECTOR_ONES, 0, register, NONE, 0);
        } else {
            Instruction load =
                    constant.opcode() == Opcode.CODE_ADDRESS ? Instruction.LEA : Operands.load(constant.type());
            at = draft.add(load, Math.min(Long.BYTES, Operands.sizeOf(constant.type())), register, NONE, 0);
            setAddress(at, constant);
        }
        if (Registers.isVirtual(register)) {
            draft.code().markRecomputable(at);
        }
    }

    /** Gives an instruction the place of a constant as its memory operand. */
    void setAddress(int at, Constant constant) {
        MachineFunction code = draft.code();
        switch (constant.opcode()) {
            case CODE_ADDRESS -> code.setAddress(at, MachineFunction.SYMBOL, NONE, 0, (int) constant.low());
            case INSTANCE_CONSTANT -> code.setAddress(at, Registers.INSTANCE, NONE, 0, (int) constant.low());
            default ->
                code.setAddress(
                        at, MachineFunction.POOL, NONE, 0, draft.tables().addConstant(constant.low(), constant.high()));
        }
    }
}
