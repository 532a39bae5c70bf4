package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;

/** Recognises the instructions that addresses are made of. */
public final class Addresses {
    private Addresses() {}

    public static boolean isSum(Body body, int value) {
        return body.opcode(value) == Opcode.I32_ADD || body.opcode(value) == Opcode.I64_ADD;
    }

    public static boolean isDifference(Body body, int value) {
        return body.opcode(value) == Opcode.I32_SUB || body.opcode(value) == Opcode.I64_SUB;
    }

    /** Whether the value is its first operand plus or minus a constant. */
    public static boolean isStep(Body body, int value) {
        return (isSum(body, value) || isDifference(body, value)) && Constants.isInteger(body, body.operand(value, 1));
    }

    /** What such a value adds. */
    public static long step(Body body, int value) {
        long constant = body.immediate(body.operand(value, 1));
        return isSum(body, value) ? constant : -constant;
    }

    /** Whether the instruction accesses memory 0 at its first operand plus a plain offset. */
    public static boolean isAccessToFirstMemory(Body body, int instruction) {
        Immediate kind = body.opcode(instruction).immediate();
        return (kind == Immediate.ACCESS || kind == Immediate.LANE_ACCESS)
                && Immediates.withoutAlignmentOrLane(body.extra(instruction)) == 0;
    }
}
