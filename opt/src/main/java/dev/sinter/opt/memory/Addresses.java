package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;

/** Recognises the instructions that addresses are made of. */
final class Addresses {
    private Addresses() {}

    static boolean isInteger(Body body, int value) {
        return body.opcode(value) == Opcode.I32_CONST || body.opcode(value) == Opcode.I64_CONST;
    }

    static boolean isSum(Body body, int value) {
        return body.opcode(value) == Opcode.I32_ADD || body.opcode(value) == Opcode.I64_ADD;
    }

    /** Whether the value is its first operand plus a constant. */
    static boolean addsConstant(Body body, int value) {
        return isSum(body, value) && isInteger(body, body.operand(value, 1));
    }
}
