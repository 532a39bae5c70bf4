package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.BitSet;

/** The dominator subtrees of a body as it was when this was made, with hashes that equal regions share. */
final class Regions {
    private final Body body;
    private final ControlFlow flow;
    private final Dominators dominators;
    private final BitSet retreating = new BitSet();
    private final long[] hashes;
    private final int[] weights;

    Regions(Body body) {
        this.body = body;
        flow = body.flow();
        dominators = flow.dominators();
        hashes = new long[body.blockCount()];
        weights = new int[body.blockCount()];
        int[] order = flow.order();
        for (int rank = order.length - 1; rank > 0; rank--) {
            int block = order[rank];
            addEffects(block);
            addEdges(block);
            hashes[dominators.parent(block)] += hashes[block];
            weights[dominators.parent(block)] += weights[block];
        }
    }

    private void addEffects(int block) {
        long hash = 0;
        for (int instruction = body.first(block); instruction != Body.NONE; instruction = body.next(instruction)) {
            weights[block]++;
            if (!body.isMovable(instruction)) {
                hash = HashCommon.mix(hash + Likeness.hash(body, instruction));
            }
        }
        hashes[block] += hash;
    }

    /** An edge's target counts for the regions that the edge leaves, and is taken back by the first that holds both ends. */
    private void addEdges(int block) {
        for (int i = 0; i < body.successorCount(block); i++) {
            int edge = body.edge(block, i);
            int target = body.target(edge);
            retreating.set(edge, flow.isRetreating(edge));
            hashes[block] += HashCommon.murmurHash3((long) target);
            hashes[flow.isRetreating(edge) ? target : dominators.parent(target)] -=
                    HashCommon.murmurHash3((long) target);
        }
    }

    /** Depends on the effects in each block of the region, and on where it leads. */
    long hash(int root) {
        return hashes[root];
    }

    /** How many instructions the region has. */
    int weight(int root) {
        return weights[root];
    }

    boolean contains(int root, int block) {
        return block < hashes.length && dominators.dominates(root, block);
    }

    boolean isRetreating(int edge) {
        return retreating.get(edge);
    }
}
