package dev.sinter.ir.ssa;

import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * The blocks at whose start one variable is live, found by walking backwards from its readers as far as its writers.
 * The work is proportional to the answer, and is charged to a {@link Budget}. It serves one variable after another.
 */
public final class LiveBlocks {
    /** Past this many ranks for each block found, sorting is quicker than looking at them all. */
    private static final int MAX_SPARSENESS = 16;

    private final ControlFlow flow;
    private final Budget budget;

    /** The block of a rank writes the current variable if its entry here equals {@link #stamp}. */
    private final int[] writeStamps;

    /** The variable is live in the block of a rank if the entry here equals {@link #stamp}. */
    private final int[] liveStamps;

    /** The ranks of those blocks. */
    private final int[] found;

    private int count;
    private int stamp = 1;

    public LiveBlocks(Body body, Budget budget) {
        this.flow = body.flow();
        this.budget = budget;
        writeStamps = new int[body.blockCount()];
        liveStamps = new int[body.blockCount()];
        found = new int[body.blockCount()];
    }

    /** All writers come before the first reader. */
    public void addWriter(int block) {
        writeStamps[flow.rank(block)] = stamp;
    }

    boolean isWriter(int block) {
        return writeStamps[flow.rank(block)] == stamp;
    }

    /** Notes that the block reads the variable before any write of its own. */
    public void addReader(int reader) {
        int first = flow.rank(reader);
        if (liveStamps[first] == stamp) {
            return;
        }
        // This is the busiest loop of lifting and of lowering, so it works on ranks and on bare arrays.
        int[] starts = flow.incomingStarts;
        int[] sources = flow.predecessorRanks;
        int[] order = flow.order();
        int[] live = liveStamps;
        int current = stamp;
        int end = count;
        int steps = 0;
        live[first] = current;
        found[end++] = first;
        for (int next = count; next < end; next++) {
            int block = order[found[next]];
            for (int slot = starts[block], last = starts[block + 1]; slot < last; slot++, steps++) {
                int rank = sources[slot];
                if (live[rank] != current && writeStamps[rank] != current) {
                    live[rank] = current;
                    found[end++] = rank;
                }
            }
        }
        count = end;
        budget.spend(steps);
    }

    /** Puts the blocks in reverse postorder for {@link #get}, and returns their number. No reader may follow. */
    public int sort() {
        int[] ranks = found;
        int lowest = Integer.MAX_VALUE;
        int highest = 0;
        for (int i = count - 1; i >= 0; i--) {
            lowest = ranks[i] < lowest ? ranks[i] : lowest;
            highest = ranks[i] > highest ? ranks[i] : highest;
        }
        if (highest - lowest > MAX_SPARSENESS * count) {
            IntArrays.quickSort(ranks, 0, count);
            return count;
        }
        int[] live = liveStamps;
        for (int rank = lowest, sorted = 0, current = stamp; rank <= highest; rank++) {
            if (live[rank] == current) {
                ranks[sorted++] = rank;
            }
        }
        return count;
    }

    public int get(int index) {
        return flow.order()[found[index]];
    }

    /** Moves on from a sorted variable to the next. */
    public void clear() {
        count = 0;
        stamp++;
    }
}
