package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.BASE;
import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.INDEX;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;
import static dev.sinter.x64.machine.MachineFunction.THIRD;

import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;

/** Writes the instructions within blocks: a row of the table as its {@link Form} says, and any other spelled out. */
final class InstructionWriter {
    private final MachineFunction code;
    private final Assembler assembler;
    private final Encoder encoder;

    InstructionWriter(MachineFunction code, Assembler assembler) {
        this.code = code;
        this.assembler = assembler;
        this.encoder = assembler.encoder();
    }

    void write(int at) {
        int result = code.operand(at, RESULT);
        switch (code.instruction(at)) {
            case COPY -> copy(result, code.operand(at, FIRST));
            case MOVE_IMMEDIATE -> {
                if (code.immediate(at) == 0 && !code.areFlagsLiveAfter(at)) {
                    encoder.encode(Instruction.XOR, 4, result, result);
                } else {
                    assembler.moveImmediate(result, code.immediate(at));
                }
            }
            case SET -> set(result, code.condition(at));
            case VECTOR_ZERO -> combineWithItself(Instruction.VXORPS, result);
            case VECTOR_ONES -> combineWithItself(Instruction.VPCMPEQD, result);
            case VECTOR_CMOV -> {
                int done = assembler.newLabel();
                assembler.jump(code.condition(at).negated(), done);
                copy(result, code.operand(at, SECOND));
                assembler.bind(done);
            }
            case CALL, TRY_CALL -> encoder.encodeRelative(Encodings.CALL, (int) code.immediate(at));
            case TRY_CALL_INDIRECT -> encoder.encode(Instruction.CALL_INDIRECT, 8, NONE, Registers.R11);
            default -> writeRow(at);
        }
    }

    private void writeRow(int at) {
        Instruction instruction = code.instruction(at);
        Encoding encoding = Encoding.of(instruction);
        Form form = instruction.form();
        if (form == Form.BARE) {
            encoder.encodeBare(encoding, code.size(at));
        } else if (form == Form.TIED_O) {
            encoder.encodeInOpcode(encoding, code.size(at), code.operand(at, RESULT));
        } else {
            encoder.encode(
                    instruction.has(Trait.CONDITIONAL) ? conditional(encoding, code.condition(at)) : encoding,
                    code.size(at),
                    register(at, form.reg()),
                    register(at, form.vvvv()),
                    code.hasAddress(at) ? address(at) : register(at, form.rm()),
                    form == Form.RVMR ? (code.operand(at, THIRD) - Registers.XMM0) << 4 : code.immediate(at));
        }
    }

    private static Encoding conditional(Encoding encoding, Condition condition) {
        if (condition == Condition.E_AND_NP || condition == Condition.NE_OR_P) {
            throw new IllegalStateException("no one instruction tests " + condition);
        }
        return encoding.plus(condition.ordinal());
    }

    private int register(int at, int slot) {
        if (slot == NONE) {
            return NONE;
        }
        int register = code.operand(at, slot);
        if (!Registers.isPhysical(register)) {
            throw new IllegalStateException("an operand has no register: " + MachinePrinter.instruction(code, at));
        }
        return register;
    }

    private long address(int at) {
        return Operand.at(code.operand(at, BASE), code.operand(at, INDEX), code.scale(at), code.displacement(at));
    }

    private void copy(int target, int source) {
        if (target == source) {
            return;
        }
        if (target < Registers.XMM0) {
            encoder.encode(Instruction.MOV, 8, target, source);
        } else if (source >= Registers.XMM0 + 8) {
            // The short VEX prefix extends only the reg field.
            encoder.encode(Encodings.VMOVAPS_STORE, 16, source, target);
        } else {
            encoder.encode(Encodings.VMOVAPS, 16, target, source);
        }
    }

    /** The processor knows that these results do not depend on the source, and xmm0 has the short prefix. */
    private void combineWithItself(Instruction instruction, int result) {
        int source = result < Registers.XMM0 + 8 ? result : Registers.XMM0;
        encoder.encode(Encoding.of(instruction), 16, result, source, source, 0);
    }

    /** Keeps the flags. Where there are two tests, a branch that only NaNs fail to take stands in for the second. */
    private void set(int result, Condition condition) {
        Condition first = switch (condition) {
            case E_AND_NP -> Condition.E;
            case NE_OR_P -> Condition.NE;
            default -> condition;
        };
        encoder.encode(conditional(Encodings.SETCC, first), 1, NONE, result);
        encoder.encode(Instruction.MOVZX_BYTE, 4, result, result);
        if (first != condition) {
            int ordered = assembler.newLabel();
            assembler.jump(Condition.NP, ordered);
            assembler.moveImmediate(result, condition == Condition.NE_OR_P ? 1 : 0);
            assembler.bind(ordered);
        }
    }
}
