package dev.sinter.ir.ssa;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The natural loops and their nesting. A loop is known by its header: a block that dominates one of its predecessors.
 * A cycle with several entries is no loop here.
 */
public final class Loops {
    private final int[] innermost;
    private final int[] parents;
    private final int[] depths;
    private final int[] entries;
    private final int[] sizes;

    Loops(ControlFlow flow, int blockCount) {
        innermost = new int[blockCount];
        parents = new int[blockCount];
        depths = new int[blockCount];
        entries = new int[blockCount];
        sizes = new int[blockCount];
        Arrays.fill(innermost, Body.NONE);
        Arrays.fill(parents, Body.NONE);
        // A union-find forest that leads from a block to the header of the outermost loop found around it so far.
        int[] outermost = parents.clone();
        IntArrayList pending = new IntArrayList();
        int[] order = flow.order();
        for (int rank = order.length - 1; rank > 0; rank--) {
            discover(flow, order[rank], outermost, pending);
        }
        number(order);
    }

    /** Walks backwards from the header's back edges. Inner loops are known already and are crossed in one step. */
    private void discover(ControlFlow flow, int header, int[] outermost, IntArrayList pending) {
        for (int i = 0; i < flow.predecessorCount(header); i++) {
            int latch = flow.predecessor(header, i);
            // The ranks spare a body without cycles its dominators.
            if (flow.rank(latch) >= flow.rank(header) && flow.dominators().dominates(header, latch)) {
                pending.add(latch);
                innermost[header] = header;
                sizes[header] = 1;
            }
        }
        while (!pending.isEmpty()) {
            int block = find(outermost, pending.popInt());
            if (block == header) {
                continue;
            }
            outermost[block] = header;
            if (isHeader(block)) {
                parents[block] = header;
                sizes[header] += sizes[block];
            } else {
                innermost[block] = header;
            }
            for (int i = 0; i < flow.predecessorCount(block); i++) {
                pending.add(flow.predecessor(block, i));
            }
        }
    }

    private static int find(int[] outermost, int block) {
        int root = block;
        while (outermost[root] != Body.NONE) {
            int next = outermost[root];
            if (outermost[next] != Body.NONE) {
                outermost[root] = outermost[next];
            }
            root = next;
        }
        return root;
    }

    /** Numbers the loops in preorder, so that nesting is a test of ranges. */
    private void number(int[] order) {
        int[] nextFree = new int[sizes.length];
        for (int header : order) {
            if (isHeader(header)) {
                // The entry is never a header, so it can stand for the whole function.
                int parent = parents[header] == Body.NONE ? Body.ENTRY : parents[header];
                depths[header] = depths[parent] + 1;
                entries[header] = nextFree[parent];
                nextFree[parent] += sizes[header];
                nextFree[header] = entries[header] + 1;
            }
        }
    }

    public boolean isHeader(int block) {
        return innermost[block] == block;
    }

    /** The innermost loop around a block, or {@link Body#NONE}. */
    public int innermost(int block) {
        return innermost[block];
    }

    /** The loop around a loop, or {@link Body#NONE}. */
    public int parent(int header) {
        return parents[header];
    }

    /** How many loops are around a block. */
    public int depth(int block) {
        return innermost[block] == Body.NONE ? 0 : depths[innermost[block]];
    }

    public boolean contains(int header, int block) {
        if (innermost[block] == Body.NONE) {
            return false;
        }
        int distance = entries[innermost[block]] - entries[header];
        return distance >= 0 && distance < sizes[header];
    }
}
