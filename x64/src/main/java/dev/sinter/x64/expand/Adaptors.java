package dev.sinter.x64.expand;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;

/** The functions that move values between the registers and the store's slots, where the host has them. */
final class Adaptors {
    private Adaptors() {}

    /** Takes the address of code with this signature, and calls it for the host. */
    static Body entry(Passing passing) {
        Body body = new Body(new FunctionType(new int[] {ValueType.I64}, new int[0]), 0);
        Builder out = new Builder(body);
        Slots slots = new Slots(out);
        int[] types = passing.inRegisters().parameters();
        int[] operands = new int[2 + types.length];
        operands[0] = body.parameter(Body.ENTRY, 0);
        operands[1] = out.instance();
        for (int i = 0; i < types.length; i++) {
            operands[2 + i] = slots.get(passing.argument(i), types[i]);
        }
        // It may come back in another instance, but that has the same store, and nothing else is needed here.
        int result = out.emit(Opcode.CALL_ADDRESS, passing.resultType(), 0, 0, operands);
        if (passing.resultType() != ValueType.VOID) {
            new Slots(out).set(0, result);
        }
        out.giveBack();
        return body;
    }

    /** Has the signature of an imported function without results, and does nothing. */
    static Body idle(Passing passing) {
        Body body = new Body(passing.inRegisters(), 0);
        new Builder(body).giveBack();
        return body;
    }

    /** Has the signature of an imported function, and asks the host to do its work. */
    static Body exit(Passing passing, int request) {
        Body body = new Body(passing.inRegisters(), 0);
        Builder out = new Builder(body);
        Slots slots = new Slots(out);
        for (int i = 0; i < body.parameterCount(Body.ENTRY); i++) {
            slots.set(passing.argument(i), body.parameter(Body.ENTRY, i));
        }
        slots.callHost(request);
        if (passing.resultType() == ValueType.VOID) {
            out.giveBack();
        } else {
            out.giveBack(new Slots(out).get(0, passing.resultType()));
        }
        return body;
    }
}
