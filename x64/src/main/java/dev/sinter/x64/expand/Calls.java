package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Descriptor;

/** Expands calls, and both ends of the function itself, as {@link Passing} has it. */
final class Calls {
    private final ModulePlan plan;
    private final Builder out;
    private final Body body;
    private final Tables tables;

    Calls(ModulePlan plan, Builder out, Tables tables) {
        this.plan = plan;
        this.out = out;
        this.body = out.body();
        this.tables = tables;
    }

    /** Fetches the parameters that arrive in slots, before any call can overwrite them. */
    void receive(Passing passing) {
        if (passing.passesArgumentsInSlots()) {
            out.moveBefore(body.first(Body.ENTRY));
            Slots slots = new Slots(out);
            Substitution fetched = new Substitution(body);
            for (int index = 0; index < body.parameterCount(Body.ENTRY); index++) {
                int parameter = body.parameter(Body.ENTRY, index);
                if (!passing.hasRegister(index)) {
                    fetched.replace(parameter, slots.get(index, body.type(parameter)));
                }
            }
            body.retainParameters(Body.ENTRY, parameter -> fetched.resolve(parameter) == parameter);
            fetched.apply();
        }
        body.setSignature(passing.inRegisters());
    }

    /** Returns what stands for a {@code return}, which is the same unless it has several values. */
    int giveBack(int instruction) {
        if (body.operandCount(instruction) <= 1) {
            return instruction;
        }
        Slots slots = new Slots(out);
        for (int index = 1; index < body.operandCount(instruction); index++) {
            slots.set(index, body.operand(instruction, index));
        }
        return out.emit(Opcode.RETURN, ValueType.VOID, 0, 0, body.operand(instruction, 0));
    }

    /** What stands for one result among several. Nothing comes between it and its call that could use the slots. */
    int result(int instruction) {
        int index = (int) body.immediate(instruction);
        return index == 0 ? body.operand(instruction, 0) : new Slots(out).get(index, body.type(instruction));
    }

    /** Returns the call that stands for a direct one, which is mostly the same. */
    int direct(int call) {
        int function = (int) body.immediate(call);
        Passing passing = plan.passingOf(function);
        if (function < plan.importCount()) {
            return through(tables.reference(function), call, passing, /* mayBeForeign= */ true, /* mayLeave= */ true);
        }
        long extra = flags(call, plan.usage().mayLeave(function));
        if (passing.passesArgumentsInSlots()) {
            return out.emit(body.opcode(call), type(call, passing), function, extra, pass(call, passing, 0));
        }
        body.setType(call, type(call, passing));
        body.setImmediates(call, function, extra);
        return call;
    }

    int indirect(int call) {
        int type = (int) body.immediate(call);
        int index = body.operand(call, body.operandCount(call) - 1);
        int descriptor = tables.get((int) body.extra(call), index, Trap.Kind.UNDEFINED_ELEMENT);
        out.trapIf(out.compute(Opcode.I64_EQZ, descriptor), Trap.Kind.UNINITIALIZED_ELEMENT);
        int found = out.load(I64, descriptor, Descriptor.TYPE);
        out.trapIf(out.compute(Opcode.I64_NE, found, out.i64(plan.typeId(type))), Trap.Kind.INDIRECT_CALL_TYPE);
        Usage usage = plan.usage();
        return through(descriptor, call, plan.passing(type), usage.holdsForeignFunctions(), usage.elementsMayLeave());
    }

    private int through(int descriptor, int call, Passing passing, boolean mayBeForeign, boolean mayLeave) {
        int[] operands = pass(call, passing, 2);
        operands[1] = mayBeForeign ? out.load(I64, descriptor, Descriptor.INSTANCE) : out.instance();
        operands[0] = out.load(I64, descriptor, Descriptor.CODE);
        Opcode opcode = isTail(call) ? Opcode.RETURN_CALL_ADDRESS : Opcode.CALL_ADDRESS;
        return out.emit(opcode, type(call, passing), 0, flags(call, mayLeave), operands);
    }

    /** Stores the arguments that have no register, and returns the others after room for so many operands. */
    private int[] pass(int call, Passing passing, int room) {
        int[] operands = new int[room + passing.inRegisters().parameters().length];
        for (int i = room; i < operands.length; i++) {
            operands[i] = body.operand(call, passing.argument(i - room));
        }
        if (passing.passesArgumentsInSlots()) {
            Slots slots = new Slots(out);
            for (int index = 0; index < passing.signature().parameters().length; index++) {
                if (!passing.hasRegister(index)) {
                    slots.set(index, body.operand(call, index));
                }
            }
        }
        return operands;
    }

    private boolean isTail(int call) {
        return body.opcode(call).has(Traits.TERMINATES);
    }

    private int type(int call, Passing passing) {
        return isTail(call) ? ValueType.VOID : passing.resultType();
    }

    private long flags(int call, boolean mayLeave) {
        return mayLeave && !isTail(call) ? Expander.CHANGES_INSTANCE : 0;
    }

    /** Writes a call of a function that has neither parameters nor results. */
    void callStart(int function) {
        int call = out.emit(Opcode.CALL, ValueType.VOID, function, 0);
        if (direct(call) != call) {
            body.remove(call);
        }
    }
}
