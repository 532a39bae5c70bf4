package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Returns a fresh value on the spot, which is shorter than passing it in a local to a block that only returns it. */
final class EarlyReturns {
    private EarlyReturns() {}

    static void duplicate(Body body) {
        IntArrayList targets = new IntArrayList(0);
        for (int block : body.flow().order()) {
            int jump = body.last(block);
            if (body.opcode(jump) != Opcode.JUMP || !onlyReturnsItsParameter(body, body.successor(block, 0))) {
                continue;
            }
            int target = body.successor(block, 0);
            int value = body.argument(body.edge(block, 0), 0);
            if (body.block(value) == block || body.opcode(value).has(Traits.CONSTANT)) {
                body.setCurrentLocation(body.location(jump));
                int exit = body.create(Opcode.RETURN, ValueType.VOID, 1, 0, 0);
                body.setOperand(exit, 0, value);
                body.remove(jump);
                body.detachEdges(block);
                body.append(block, exit);
                targets.add(target);
            }
        }
        for (int i = 0; i < targets.size(); i++) {
            returnOnlyArgument(body, targets.getInt(i));
        }
    }

    /** A block that has been left with one way in needs no parameter. */
    private static void returnOnlyArgument(Body body, int block) {
        if (body.flow().predecessorCount(block) == 1 && body.parameterCount(block) == 1) {
            body.setOperand(body.last(block), 0, body.argument(body.flow().incomingEdge(block, 0), 0));
            body.retainParameters(block, _ -> false);
        }
    }

    private static boolean onlyReturnsItsParameter(Body body, int block) {
        int first = body.first(block);
        return body.opcode(first) == Opcode.RETURN
                && body.operandCount(first) == 1
                && body.parameterCount(block) == 1
                && body.operand(first, 0) == body.parameter(block, 0);
    }
}
