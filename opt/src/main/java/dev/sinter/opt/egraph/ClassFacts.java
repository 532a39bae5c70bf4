package dev.sinter.opt.egraph;

import dev.sinter.opt.facts.FactTable;
import dev.sinter.opt.facts.Facts;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * The facts of e-graph classes, computed from their founding nodes when first asked for. A class is shared across the
 * whole function, so no branch sharpens them; only the leaves, which are values with a place, bring such knowledge in.
 */
final class ClassFacts {
    private static final int NONE = Nodes.NONE;

    private final Nodes nodes;
    private final Facts leaves;
    private final IntArrayList pending = new IntArrayList();

    /** One more than each class's row. */
    private int[] rows = IntArrays.EMPTY_ARRAY;

    ClassFacts(Nodes nodes, Facts leaves) {
        this.nodes = nodes;
        this.leaves = leaves;
    }

    long get(int eclass, int component) {
        if (eclass >= rows.length || rows[eclass] == 0) {
            compute(eclass);
        }
        return leaves.table().get(rows[eclass] - 1, component);
    }

    private void compute(int eclass) {
        rows = IntArrays.grow(rows, nodes.count());
        pending.add(eclass);
        while (!pending.isEmpty()) {
            int node = pending.topInt();
            if (!pushMissingOperand(node)) {
                rows[pending.popInt()] = 1 + rowOf(node);
            }
        }
    }

    private boolean pushMissingOperand(int node) {
        for (int i = 0; i < nodes.operandCount(node); i++) {
            if (rows[nodes.operand(node, i)] == 0 && FactTable.reads(nodes.opcode(node), i)) {
                pending.add(nodes.operand(node, i));
                return true;
            }
        }
        return false;
    }

    private int rowOf(int node) {
        Opcode opcode = nodes.opcode(node);
        if (opcode == Opcode.PARAMETER) {
            return leaves.row((int) nodes.immediate(node));
        }
        return leaves.table()
                .result(
                        opcode,
                        nodes.type(node),
                        nodes.immediate(node),
                        operandRow(node, 0),
                        operandRow(node, 1),
                        operandRow(node, 2));
    }

    private int operandRow(int node, int index) {
        int operand = nodes.operand(node, index);
        return operand == NONE ? NONE : rows[operand] - 1;
    }
}
