package dev.sinter.opt.egraph;

import dev.sinter.ir.ssa.Body;
import dev.sinter.rules.Matcher;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;

/**
 * The operations at which one thread has seen no rule match, so that it need not try them again. Most operations are
 * on opaque values and small constants, and few of those match.
 *
 * <p>A shape is all that a rule can see of such a node while facts are {@linkplain Facts#local local}: its opcode, its
 * constant, and the opcodes behind its leaves. So what a thread has seen before never changes a result.
 */
final class IdleShapes {
    private static final long NO_SHAPE = -1;
    private static final int OPCODE_BITS = 12;

    // What the low half of a shape holds.
    private static final long SECOND_LEAF = 0;
    private static final long SECOND_CONSTANT = 1;
    private static final long FIRST_CONSTANT = 2;
    private static final int KIND_BITS = 2;

    private final LongOpenHashSet shapes = new LongOpenHashSet();

    /** Runs the rules on a node of the graph, whose leaves are values of the body, unless its shape is idle. */
    void rewrite(Matcher rules, EGraph graph, int node, Body body) {
        long shape = shapeOf(graph.nodes(), node, body);
        if (shape != NO_SHAPE && shapes.contains(shape)) {
            return;
        }
        int responses = graph.responseCount();
        rules.rewrite(graph, node);
        if (shape != NO_SHAPE && graph.responseCount() == responses) {
            shapes.add(shape);
        }
    }

    private static long shapeOf(Nodes nodes, int node, Body body) {
        int a = nodes.operand(node, 0);
        int b = nodes.operand(node, 1);
        if (a == b || nodes.operand(node, 2) != Nodes.NONE || nodes.opcode(node).immediate() != Immediate.NONE) {
            return NO_SHAPE;
        }
        boolean isLeafFirst = b == Nodes.NONE || isLeaf(nodes, a);
        int leaf = isLeafFirst ? a : b;
        int other = isLeafFirst ? b : a;
        if (!isLeaf(nodes, leaf)) {
            return NO_SHAPE;
        }
        long opcodes = (long) nodes.opcodeOrdinal(node) << OPCODE_BITS | source(nodes, leaf, body);
        if (other == Nodes.NONE || isLeaf(nodes, other)) {
            return pack(opcodes, SECOND_LEAF, other == Nodes.NONE ? 0 : source(nodes, other, body));
        }
        long bits = nodes.immediate(other);
        Opcode opcode = nodes.opcode(other);
        boolean isSmall = (opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST) && bits == (int) bits;
        return isSmall ? pack(opcodes, isLeafFirst ? SECOND_CONSTANT : FIRST_CONSTANT, (int) bits) : NO_SHAPE;
    }

    private static boolean isLeaf(Nodes nodes, int node) {
        return nodes.opcode(node) == Opcode.PARAMETER;
    }

    private static int source(Nodes nodes, int leaf, Body body) {
        return body.opcode((int) nodes.immediate(leaf)).ordinal();
    }

    private static long pack(long opcodes, long kind, int low) {
        return (opcodes << KIND_BITS | kind) << Integer.SIZE | Integer.toUnsignedLong(low);
    }
}
