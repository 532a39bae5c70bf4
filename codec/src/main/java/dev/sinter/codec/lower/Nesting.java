package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where each block goes in structured code. One with a single way in is written inside the code of its predecessor.
 * Any other needs a label, and follows the code of its immediate dominator, or of one that {@link TryPlacement} finds.
 */
final class Nesting {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Unwinding unwinding;
    private final ControlFlow flow;
    private final Dominators dominators;
    private final boolean[] isExit;
    private final boolean[] isLabelled;
    private final int[] lastFollowers;
    private final int[] earlierFollowers;
    private final int[] @Nullable [] predecessorEntries;

    Nesting(Body body, Unwinding unwinding) {
        this.body = body;
        this.unwinding = unwinding;
        this.flow = body.flow();
        this.dominators = flow.dominators();
        isExit = new boolean[body.blockCount()];
        isLabelled = new boolean[body.blockCount()];
        lastFollowers = new int[body.blockCount()];
        earlierFollowers = new int[body.blockCount()];
        predecessorEntries = new int[body.blockCount()][];
        Arrays.fill(lastFollowers, NONE);
        for (int rank = 1; rank < flow.order().length; rank++) {
            classify(flow.order()[rank]);
        }
    }

    private void classify(int block) {
        int first = body.first(block);
        isExit[block] =
                body.opcode(first) == Opcode.RETURN && body.operandCount(first) == 0 && body.parameterCount(block) == 0;
        boolean isMerge = flow.predecessorCount(block) > 1 && !flow.isRetreating(flow.incomingEdge(block, 1));
        boolean isCase = body.opcode(body.last(flow.predecessor(block, 0))) == Opcode.SWITCH;
        if (!isExit[block] && (isMerge || isCase || unwinding.needsLabel(block))) {
            isLabelled[block] = true;
            earlierFollowers[block] = lastFollowers[unwinding.host(block)];
            lastFollowers[unwinding.host(block)] = block;
        }
    }

    /** Whether the block only returns, with no value. The function's own label stands for it. */
    boolean isExit(int block) {
        return isExit[block];
    }

    /** Whether the edge's target is written in the edge's place. */
    boolean isInline(int edge) {
        int target = body.target(edge);
        return !isLabelled[target] && !isExit[target] && !flow.isRetreating(edge);
    }

    /** The last in reverse postorder of the labelled blocks that follow this one's code, or NONE. */
    int lastFollower(int block) {
        return lastFollowers[block];
    }

    int earlierFollower(int follower) {
        return earlierFollowers[follower];
    }

    /** Whether a block that {@code root} dominates has an edge to {@code target}. */
    boolean hasEdge(int root, int target) {
        int[] entries = predecessorEntries[target];
        if (entries == null) {
            entries = new int[flow.predecessorCount(target)];
            for (int i = 0; i < entries.length; i++) {
                entries[i] = dominators.entry(flow.predecessor(target, i));
            }
            IntArrays.quickSort(entries);
            predecessorEntries[target] = entries;
        }
        int index = Arrays.binarySearch(entries, dominators.entry(root));
        return index >= 0
                || (~index < entries.length && entries[~index] < dominators.entry(root) + dominators.size(root));
    }
}
