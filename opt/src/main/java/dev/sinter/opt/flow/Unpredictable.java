package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;

/** Guesses which branches a processor cannot learn, and so which are better as conditional moves. */
final class Unpredictable {
    /** How far back a condition is searched for data. */
    private static final int MAX_DEPTH = 2;

    private Unpredictable() {}

    /** In a loop, the order of fresh data is likely to be random. Tests for equality mostly go one way. */
    static boolean isLikely(Body body, Loops loops, int block) {
        int condition = body.operand(body.last(block), 0);
        Opcode opcode = body.opcode(condition);
        boolean isOrdering = Negations.of(opcode) != null && !opcode.has(Traits.COMMUTES);
        return isOrdering && loops.depth(block) > 0 && isLoaded(body, condition, 0);
    }

    private static boolean isLoaded(Body body, int value, int depth) {
        if (body.opcode(value).has(Traits.READS_MEMORY)) {
            return true;
        }
        for (int i = 0; i < body.operandCount(value) && depth < MAX_DEPTH; i++) {
            if (isLoaded(body, body.operand(value, i), depth + 1)) {
                return true;
            }
        }
        return false;
    }
}
