package dev.sinter.ir.ssa;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The blocks that a body's entry reaches, in reverse postorder, with their incoming edges. */
public final class ControlFlow {
    private final Body body;
    private final int[] order;
    private final int[] ranks;
    private final int[] incoming;
    private final int[] predecessors;

    /** Where each block's incoming edges start, in those two arrays and in the next. */
    final int[] incomingStarts;

    final int[] predecessorRanks;

    private @Nullable Dominators dominators;
    private @Nullable Loops loops;

    ControlFlow(Body body) {
        this.body = body;
        ranks = new int[body.blockCount()];
        order = reversePostorder(body);
        Arrays.fill(ranks, Body.NONE);
        incomingStarts = new int[body.blockCount() + 1];
        for (int rank = 0; rank < order.length; rank++) {
            int block = order[rank];
            ranks[block] = rank;
            for (int i = 0; i < body.successorCount(block); i++) {
                incomingStarts[body.successor(block, i)]++;
            }
        }
        for (int block = 0; block < body.blockCount(); block++) {
            incomingStarts[block + 1] += incomingStarts[block];
        }
        incoming = new int[incomingStarts[body.blockCount()]];
        predecessors = new int[incoming.length];
        predecessorRanks = new int[incoming.length];
        for (int rank = order.length - 1; rank >= 0; rank--) {
            for (int i = body.successorCount(order[rank]) - 1; i >= 0; i--) {
                int edge = body.edge(order[rank], i);
                int slot = --incomingStarts[body.target(edge)];
                incoming[slot] = edge;
                predecessors[slot] = order[rank];
                predecessorRanks[slot] = rank;
            }
        }
    }

    /** Visits high-numbered successors first, so that the order follows the blocks' numbers where it can. A handler comes as early as it can, and before those outside it. */
    private static int[] reversePostorder(Body body) {
        int[] order = new int[body.blockCount()];
        int filled = order.length;
        boolean[] seen = new boolean[body.blockCount()];
        // A block's number asks for a visit; its complement says that the visit is over.
        int[] stack = new int[body.blockCount() + body.edgeCount() + 1];
        int depth = 0;
        stack[depth++] = Body.ENTRY;
        while (depth > 0) {
            int block = stack[--depth];
            if (block < 0) {
                order[--filled] = ~block;
            } else if (!seen[block]) {
                seen[block] = true;
                stack[depth++] = ~block;
                int start = depth;
                for (int i = 0; i < body.successorCount(block); i++) {
                    stack[depth++] = body.successor(block, i);
                }
                if (depth - start > 1 && Handlers.isHandler(body, stack[depth - 1])) {
                    // The way on is visited first, and then the handlers from the outermost.
                    for (int i = start; Handlers.firstEdge(body, block) == 1 && i < depth - 1; i++) {
                        IntArrays.swap(stack, i, i + 1);
                    }
                } else if (depth - start > 2) {
                    IntArrays.quickSort(stack, start, depth);
                } else if (depth - start == 2 && stack[start] > stack[start + 1]) {
                    IntArrays.swap(stack, start, start + 1);
                }
            }
        }
        return Arrays.copyOfRange(order, filled, order.length);
    }

    /** The reachable blocks in reverse postorder. The caller must not change the array. */
    public int[] order() {
        return order;
    }

    /** A block's position in {@link #order}, or {@link Body#NONE} if the entry does not reach it. */
    public int rank(int block) {
        return ranks[block];
    }

    /** How many edges enter the block from reachable ones. */
    public int predecessorCount(int block) {
        return incomingStarts[block + 1] - incomingStarts[block];
    }

    /** An edge into the block. They stand in the order of their sources, so retreating edges come last. */
    public int incomingEdge(int block, int index) {
        return incoming[incomingStarts[block] + index];
    }

    public int predecessor(int block, int index) {
        return predecessors[incomingStarts[block] + index];
    }

    /** Whether the edge leads to a block no later than its source. In a reducible graph these are the back edges. */
    public boolean isRetreating(int edge) {
        return ranks[body.target(edge)] <= ranks[body.source(edge)];
    }

    public Dominators dominators() {
        if (dominators == null) {
            dominators = new Dominators(this, body.blockCount());
        }
        return dominators;
    }

    public Loops loops() {
        if (loops == null) {
            loops = new Loops(this, body.blockCount());
        }
        return loops;
    }
}
