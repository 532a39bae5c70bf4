package dev.sinter.x64.select;

import static dev.sinter.rules.Selection.ABSENT;
import static dev.sinter.x64.select.Operands.ALL_BITS;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.x64.expand.Expander;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;

/** The calling convention: parameters, calls and returns. */
final class Calls {
    /** The operands of a call by address that precede its arguments: the code, and its instance. */
    private static final int TARGET_OPERANDS = 2;

    private final Body body;
    private final Draft draft;
    private final Builder builder;
    private final MachineFunction code;

    /** Keeps this function's instance across calls into others, if there are any. */
    private int ownInstance = MachineFunction.NONE;

    private int integers;
    private int vectors;

    Calls(Body body, Draft draft, Builder builder) {
        this.body = body;
        this.draft = draft;
        this.builder = builder;
        this.code = draft.code();
    }

    /** Takes the parameters from their registers, once all other code has been made. */
    void enter() {
        startArguments();
        for (int i = 0; i < body.parameterCount(Body.ENTRY); i++) {
            int parameter = body.parameter(Body.ENTRY, i);
            int register = nextArgument(body.type(parameter));
            if (builder.isNeeded(parameter)) {
                code.addCopy(Draft.registerOf(parameter), register);
            }
        }
        if (ownInstance != MachineFunction.NONE) {
            code.addCopy(ownInstance, Registers.INSTANCE);
        }
    }

    void leave(int instruction) {
        int mask = 0;
        if (body.operandCount(instruction) > 0) {
            int result = body.operand(instruction, 0);
            builder.copyTo(resultRegister(result), builder.value(result, false), ALL_BITS);
            mask = Registers.bit(resultRegister(result));
        }
        code.setArgumentRegisters(code.add(Instruction.RETURN, 0), mask);
    }

    void callSymbol(int call) {
        int mask = passArguments(call, 0);
        Instruction instruction = isTail(call) ? Instruction.TAIL_CALL : Instruction.CALL;
        int at = code.add(instruction, 0);
        code.setImmediate(at, body.immediate(call));
        code.setArgumentRegisters(at, mask);
        finish(call, changesInstance(call));
    }

    void callAddress(int call) {
        int mask = passArguments(call, TARGET_OPERANDS);
        int target = builder.value(body.operand(call, 0), true);
        int instance = body.operand(call, 1);
        boolean isForeign = body.opcode(instance) != Opcode.INSTANCE;
        // Whatever might be read through r15, or recomputed from it, is in a physical register before r15 changes.
        if (isForeign || isTail(call)) {
            builder.copyTo(Registers.R11, target, ALL_BITS);
            target = Builder.inRegister(Registers.R11);
        }
        if (isForeign) {
            builder.copyTo(Registers.INSTANCE, builder.value(instance, false), ALL_BITS);
        }
        if (isTail(call)) {
            code.add(Instruction.TAIL_CALL_INDIRECT, 0);
            mask |= Registers.bit(Registers.R11);
        } else {
            builder.add(Instruction.CALL_INDIRECT, Long.BYTES, target, ABSENT, 0);
        }
        code.setArgumentRegisters(code.count() - 1, mask);
        finish(call, isForeign || changesInstance(call));
    }

    /** Gives the mask of the registers. */
    private int passArguments(int call, int first) {
        startArguments();
        int mask = 0;
        for (int i = first; i < body.operandCount(call); i++) {
            int argument = body.operand(call, i);
            int register = nextArgument(body.type(argument));
            builder.copyTo(register, builder.value(argument, false), ALL_BITS);
            mask |= Registers.bit(register);
        }
        return mask;
    }

    private void finish(int call, boolean restoresInstance) {
        if (isTail(call)) {
            return;
        }
        if (restoresInstance) {
            if (ownInstance == MachineFunction.NONE) {
                ownInstance = draft.temporary(RegisterClass.INTEGER);
            }
            code.addCopy(Registers.INSTANCE, ownInstance);
        }
        if (builder.demandOf(call) != 0) {
            code.addCopy(Draft.registerOf(call), resultRegister(call));
        }
    }

    private boolean isTail(int call) {
        return body.opcode(call).has(Traits.TERMINATES);
    }

    private boolean changesInstance(int call) {
        return body.extra(call) == Expander.CHANGES_INSTANCE;
    }

    private void startArguments() {
        integers = 0;
        vectors = 0;
    }

    private int nextArgument(int type) {
        return RegisterClass.of(type) == RegisterClass.INTEGER
                ? Registers.integerArgument(integers++)
                : Registers.vectorArgument(vectors++);
    }

    private int resultRegister(int value) {
        return RegisterClass.of(body.type(value)) == RegisterClass.INTEGER ? Registers.RAX : Registers.XMM0;
    }
}
