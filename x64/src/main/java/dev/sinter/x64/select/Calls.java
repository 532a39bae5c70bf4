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

    /** Whether a block ends in a call, and a branch on whether that threw. */
    static boolean endsInTryCall(Body body, int block) {
        int last = body.last(block);
        return body.opcode(last) == Opcode.BRANCH && body.opcode(body.operand(last, 0)) == Opcode.THREW;
    }

    void call(int call) {
        transfer(call, isTail(call));
        if (!isTail(call)) {
            afterReturn(call);
        }
    }

    /** Ends the current block with a call whose edges start with {@link #afterReturn} and {@link #restoreInstance}. */
    void tryCall(int call) {
        transfer(call, true);
    }

    private void transfer(int call, boolean endsBlock) {
        if (isByAddress(call)) {
            callAddress(call, endsBlock);
        } else {
            callSymbol(call, endsBlock);
        }
    }

    private void callSymbol(int call, boolean endsBlock) {
        int mask = passArguments(call, 0);
        Instruction instruction =
                isTail(call) ? Instruction.TAIL_CALL : endsBlock ? Instruction.TRY_CALL : Instruction.CALL;
        int at = code.add(instruction, 0);
        code.setImmediate(at, body.immediate(call));
        code.setArgumentRegisters(at, mask);
    }

    private void callAddress(int call, boolean endsBlock) {
        int mask = passArguments(call, TARGET_OPERANDS);
        int target = builder.value(body.operand(call, 0), true);
        int instance = body.operand(call, 1);
        boolean isForeign = isForeign(call);
        // Whatever might be read through r15, or recomputed from it, is in a physical register before r15 changes.
        if (isForeign || endsBlock) {
            builder.copyTo(Registers.R11, target, ALL_BITS);
            target = Builder.inRegister(Registers.R11);
        }
        if (isForeign) {
            builder.copyTo(Registers.INSTANCE, builder.value(instance, false), ALL_BITS);
        }
        if (endsBlock) {
            code.add(isTail(call) ? Instruction.TAIL_CALL_INDIRECT : Instruction.TRY_CALL_INDIRECT, 0);
            mask |= Registers.bit(Registers.R11);
        } else {
            builder.add(Instruction.CALL_INDIRECT, Long.BYTES, target, ABSENT, 0);
        }
        code.setArgumentRegisters(code.count() - 1, mask);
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

    void afterReturn(int call) {
        if (isForeign(call) || changesInstance(call)) {
            restoreInstance();
        }
        if (builder.demandOf(call) != 0) {
            code.addCopy(Draft.registerOf(call), resultRegister(call));
        }
    }

    /** An exception always needs this, since it may come from any instance that the callee has called. */
    void restoreInstance() {
        if (ownInstance == MachineFunction.NONE) {
            ownInstance = draft.temporary(RegisterClass.INTEGER);
        }
        code.addCopy(Registers.INSTANCE, ownInstance);
    }

    private boolean isByAddress(int call) {
        return body.opcode(call).asPlainCall() == Opcode.CALL_ADDRESS;
    }

    private boolean isForeign(int call) {
        return isByAddress(call) && body.opcode(body.operand(call, 1)) != Opcode.INSTANCE;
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
