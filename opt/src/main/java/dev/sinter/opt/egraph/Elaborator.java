package dev.sinter.opt.egraph;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Dominance;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * Turns classes back into instructions. It must be asked in dominator preorder. A node that has been computed in a
 * dominating place is used again, which is value numbering.
 */
final class Elaborator {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final EGraph graph;
    private final Nodes nodes;
    private final Dominance dominators;
    private final IntArrayList pending = new IntArrayList();

    /** One more than the latest value for each node. In preorder, no earlier one can dominate if this one does not. */
    private int[] values;

    Elaborator(Body body, EGraph graph, Dominance dominators) {
        this.body = body;
        this.graph = graph;
        this.nodes = graph.nodes();
        this.dominators = dominators;
        this.values = new int[body.valueCount()];
    }

    /** The value that already holds the node's result in this block, or NONE. */
    int available(int node, int block) {
        if (nodes.opcode(node) == Opcode.PARAMETER) {
            return (int) nodes.immediate(node);
        }
        int value = node < values.length ? values[node] - 1 : NONE;
        return value != NONE && dominators.dominates(body.block(value), block) ? value : NONE;
    }

    /** Records that an instruction computes the node. */
    void adopt(int node, int instruction) {
        values = IntArrays.grow(values, node + 1);
        values[node] = instruction + 1;
    }

    /** The class's value, computed by its cheapest members just before an instruction as far as it is not at hand. */
    int elaborate(int eclass, int position) {
        int block = body.block(position);
        body.setCurrentLocation(body.location(position));
        pending.add(graph.best(eclass));
        while (!pending.isEmpty()) {
            int node = pending.topInt();
            if (available(node, block) != NONE) {
                pending.popInt();
            } else if (!pushMissingOperand(node, block)) {
                insert(node, position);
            }
        }
        return available(graph.best(eclass), block);
    }

    private boolean pushMissingOperand(int node, int block) {
        for (int i = 0; i < nodes.operandCount(node); i++) {
            int operand = graph.best(nodes.operand(node, i));
            if (available(operand, block) == NONE) {
                pending.add(operand);
                return true;
            }
        }
        return false;
    }

    private void insert(int node, int position) {
        int count = nodes.operandCount(node);
        int instruction =
                body.create(nodes.opcode(node), nodes.type(node), count, nodes.immediate(node), nodes.extra(node));
        for (int i = 0; i < count; i++) {
            body.setOperand(instruction, i, available(graph.best(nodes.operand(node, i)), body.block(position)));
        }
        body.insertBefore(position, instruction);
        adopt(node, instruction);
    }
}
