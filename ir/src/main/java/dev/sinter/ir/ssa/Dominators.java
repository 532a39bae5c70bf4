package dev.sinter.ir.ssa;

import java.util.Arrays;

/**
 * The dominator tree of the reachable blocks.
 *
 * <p>A block's dominator is the common ancestor of its predecessors, found in reverse postorder as Cooper, Harvey and
 * Kennedy do; one sweep settles a reducible graph. Each block also keeps a skew-binary jump pointer to a far ancestor
 * (Myers, 1983), so a common ancestor takes logarithmic time however deep the tree is.
 */
public final class Dominators implements Dominance {
    private final int[] parents;
    private final int[] jumps;
    private final int[] depths;
    private final int[] preorder;
    private final int[] entries;
    private final int[] sizes;
    private final boolean reducible;

    Dominators(ControlFlow flow, int blockCount) {
        parents = new int[blockCount];
        jumps = new int[blockCount];
        depths = new int[blockCount];
        preorder = new int[flow.order().length];
        entries = new int[blockCount];
        sizes = new int[blockCount];
        for (int block : flow.order()) {
            attach(block, commonOfEarlierPredecessors(flow, block));
        }
        number(flow.order());
        reducible = retreatingEdgesAreBackEdges(flow);
        if (!reducible) {
            refine(flow);
            number(flow.order());
        }
    }

    private int commonOfEarlierPredecessors(ControlFlow flow, int block) {
        int common = Body.NONE;
        for (int i = 0; i < flow.predecessorCount(block); i++) {
            int predecessor = flow.predecessor(block, i);
            if (flow.rank(predecessor) < flow.rank(block)) {
                common = common == Body.NONE ? predecessor : common(common, predecessor);
            }
        }
        return common;
    }

    private void attach(int block, int parent) {
        parents[block] = parent;
        if (parent != Body.NONE) {
            int far = jumps[parent];
            depths[block] = depths[parent] + 1;
            jumps[block] = depths[parent] - depths[far] == depths[far] - depths[jumps[far]] ? jumps[far] : parent;
        }
    }

    private boolean retreatingEdgesAreBackEdges(ControlFlow flow) {
        for (int block : flow.order()) {
            for (int i = flow.predecessorCount(block) - 1; i >= 0; i--) {
                int predecessor = flow.predecessor(block, i);
                if (flow.rank(predecessor) >= flow.rank(block) && !dominates(block, predecessor)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Iterates to the fixed point with all edges. Jump pointers are stale meanwhile, so it climbs by rank. */
    private void refine(ControlFlow flow) {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int block : flow.order()) {
                int common = parents[block];
                for (int i = 0; i < flow.predecessorCount(block); i++) {
                    for (int other = flow.predecessor(block, i); other != common; ) {
                        if (flow.rank(other) > flow.rank(common)) {
                            other = parents[other];
                        } else {
                            common = parents[common];
                        }
                    }
                }
                changed |= common != parents[block];
                attach(block, common);
            }
        }
    }

    private void number(int[] order) {
        Arrays.fill(sizes, 1);
        for (int rank = order.length - 1; rank > 0; rank--) {
            sizes[parents[order[rank]]] += sizes[order[rank]];
        }
        int[] nextFree = new int[sizes.length];
        for (int block : order) {
            if (block != Body.ENTRY) {
                entries[block] = nextFree[parents[block]];
                nextFree[parents[block]] += sizes[block];
            }
            nextFree[block] = entries[block] + 1;
            preorder[entries[block]] = block;
        }
    }

    /** Whether every cycle is entered through one block only. */
    public boolean isReducible() {
        return reducible;
    }

    /** The immediate dominator, or {@link Body#NONE} for the entry. */
    public int parent(int block) {
        return parents[block];
    }

    public int depth(int block) {
        return depths[block];
    }

    /**
     * The blocks in preorder, with siblings in reverse postorder; so a block follows the sources of all its forward
     * edges. The caller must not change the array.
     */
    public int[] preorder() {
        return preorder;
    }

    /** A block's position in {@link #preorder}, where the blocks that it dominates follow it. */
    public int entry(int block) {
        return entries[block];
    }

    /** How many blocks this one dominates, itself included. */
    public int size(int block) {
        return sizes[block];
    }

    @Override
    public boolean dominates(int ancestor, int block) {
        int distance = entries[block] - entries[ancestor];
        return distance >= 0 && distance < sizes[ancestor];
    }

    /** The nearest block that dominates both. */
    public int common(int first, int second) {
        int one = ancestorAt(first, depths[second]);
        int other = ancestorAt(second, depths[first]);
        while (one != other) {
            boolean jumpsMeet = jumps[one] == jumps[other];
            one = jumpsMeet ? parents[one] : jumps[one];
            other = jumpsMeet ? parents[other] : jumps[other];
        }
        return one;
    }

    private int ancestorAt(int block, int depth) {
        int ancestor = block;
        while (depths[ancestor] > depth) {
            ancestor = depths[jumps[ancestor]] >= depth ? jumps[ancestor] : parents[ancestor];
        }
        return ancestor;
    }
}
