package dev.sinter.cli.ssa;

import dev.sinter.ir.ssa.Body;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;

/**
 * The plan of a random control-flow graph in which every run ends, given a counter that only falls.
 *
 * <p>Once the counter has run out, a block that {@link #countsDown} takes its last edge, which leads forward,
 * and no other block takes a backward edge except to such a block, from before that edge's target.
 */
final class RandomGraph {
    private final SplittableRandom random;
    private final int[][] targets;
    private final boolean[] guards;
    private final BitSet[] dominators;
    private final boolean isReducible;

    RandomGraph(SplittableRandom random, int blockCount) {
        this.random = random;
        targets = new int[blockCount][];
        guards = new boolean[blockCount];
        dominators = new BitSet[blockCount];
        isReducible = random.nextInt(3) != 0;
        dominators[Body.ENTRY] = new BitSet();
        for (int block = 0; block < blockCount; block++) {
            plan(block);
        }
    }

    int blockCount() {
        return targets.length;
    }

    int[] targets(int block) {
        return targets[block];
    }

    boolean countsDown(int block) {
        return guards[block];
    }

    private void plan(int block) {
        boolean isLeaf = block == targets.length - 1 || dominators[block] == null;
        if (isLeaf || (dominators[block + 1] != null && random.nextInt(6) == 0)) {
            targets[block] = new int[0];
            return;
        }
        dominators[block].set(block);
        int[] chosen = new int[random.nextInt(8) == 0 ? random.nextInt(3, 7) : random.nextInt(3) == 0 ? 1 : 2];
        Arrays.setAll(chosen, _ -> block > 0 && random.nextInt(4) == 0 ? earlier(block) : later(block));
        if (dominators[block + 1] == null) {
            chosen[random.nextInt(chosen.length)] = block + 1;
        }
        boolean needsGuard = Arrays.stream(chosen).anyMatch(target -> target <= block && !exitsBeyond(target, block));
        if (needsGuard || (chosen.length > 1 && random.nextInt(4) == 0)) {
            guards[block] = true;
            chosen = Arrays.copyOf(chosen, Math.max(2, chosen.length));
            chosen[chosen.length - 1] =
                    dominators[block + 1] == null && !holdsEarly(chosen, block + 1) ? block + 1 : later(block);
        }
        targets[block] = chosen;
        for (int target : chosen) {
            if (target > block) {
                dominators[target] =
                        dominators[target] == null ? (BitSet) dominators[block].clone() : dominators[target];
                dominators[target].and(dominators[block]);
            }
        }
    }

    private static boolean holdsEarly(int[] chosen, int target) {
        return Arrays.stream(chosen, 0, chosen.length - 1).anyMatch(other -> other == target);
    }

    private boolean exitsBeyond(int header, int block) {
        return header < block && countsDown(header) && targets[header][targets[header].length - 1] > block;
    }

    private int later(int block) {
        return Math.min(targets.length - 1, block + 1 + random.nextInt(random.nextInt(4) == 0 ? 8 : 3));
    }

    private int earlier(int block) {
        int candidate = random.nextInt(1, block + 1);
        return isReducible ? dominators[block].nextSetBit(candidate) : candidate;
    }
}
