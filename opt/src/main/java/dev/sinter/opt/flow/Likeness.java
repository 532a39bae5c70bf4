package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.HashCommon;

/** When two instructions do the same, given equal operands. */
final class Likeness {
    private Likeness() {}

    /** Whether they are the same operation. Parameters, constants and switches need a closer look than this. */
    static boolean areAlike(Body body, int left, int right) {
        Opcode opcode = body.opcode(left);
        return opcode == body.opcode(right)
                && body.immediate(left) == body.immediate(right)
                && body.extra(left) == body.extra(right)
                && body.type(left) == body.type(right)
                && (!opcode.concernsSlots()
                        || (StackSlots.isMarker(opcode) && body.operand(left, 0) == body.operand(right, 0)));
    }

    /** Whether one value can stand for both. In the legacy form an exception is no value. */
    static boolean canShareParameter(Body body, int left, int right) {
        int type = body.type(left);
        return type == body.type(right) && ValueType.nullable(type) != ValueType.EXNREF;
    }

    /** Exchanges the operands of the right one of two commutative operations, if they then look more like the left's. */
    static void align(Body body, int left, int right) {
        if (body.opcode(left).has(Traits.COMMUTES)) {
            int first = body.operand(right, 0);
            int second = body.operand(right, 1);
            if (resemblance(body, left, second, first) > resemblance(body, left, first, second)) {
                body.setOperand(right, 0, second);
                body.setOperand(right, 1, first);
            }
        }
    }

    private static int resemblance(Body body, int operation, int first, int second) {
        return resemblance(body, body.operand(operation, 0), first)
                + resemblance(body, body.operand(operation, 1), second);
    }

    private static int resemblance(Body body, int one, int other) {
        return one == other ? 2 : areAlike(body, one, other) ? 1 : 0;
    }

    /** A number that instructions share if they are alike. */
    static int hash(Body body, int instruction) {
        Opcode opcode = body.opcode(instruction);
        long words = opcode == Opcode.SWITCH ? 0 : 31 * body.immediate(instruction) + body.extra(instruction);
        return HashCommon.mix(31 * Long.hashCode(words) + opcode.ordinal());
    }
}
