package dev.sinter.opt.egraph;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import org.jspecify.annotations.Nullable;

/** Computes operations on constants, with the interpreter's own {@link Evaluator}. */
final class Folder {
    private Folder() {}

    /** Whether the node is a number or vector whose bits are known. */
    static boolean isLiteral(Nodes nodes, int node) {
        return nodes.opcode(node).has(Traits.CONSTANT) && nodes.opcode(node).signature() != null;
    }

    /** The node's value; null if an operand is unknown, if it traps, or if engines may differ on its bits. */
    static @Nullable Vector fold(Nodes nodes, int node) {
        int count = nodes.operandCount(node);
        for (int i = 0; i < count; i++) {
            if (!isLiteral(nodes, nodes.operand(node, i))) {
                return null;
            }
        }
        Opcode opcode = nodes.opcode(node);
        if (!Evaluator.defines(opcode)) {
            return null;
        }
        Vector[] operands = new Vector[count];
        for (int i = 0; i < count; i++) {
            operands[i] = new Vector(nodes.immediate(nodes.operand(node, i)), nodes.extra(nodes.operand(node, i)));
        }
        try {
            Vector result = Evaluator.evaluate(opcode, nodes.immediate(node), nodes.extra(node), operands);
            return Evaluator.mayVary(opcode, result) ? null : result;
        } catch (Trap trap) {
            return null;
        }
    }
}
