package dev.sinter.ir.ssa;

/**
 * The blocks at whose start one variable is live, found by walking backwards from its readers as far as its writers.
 * The work is proportional to the answer, and is charged to a {@link Budget}. It serves one variable after another.
 */
public final class LiveBlocks {
    private final ControlFlow flow;
    private final Budget budget;

    /** A block writes the current variable if its entry here equals {@link #stamp}. */
    private final int[] writeStamps;

    /** A bit for each rank in reverse postorder, which sorts the answer. */
    private final long[] ranks;

    private final int[] found;
    private int count;
    private int stamp = 1;

    public LiveBlocks(Body body, Budget budget) {
        this.flow = body.flow();
        this.budget = budget;
        writeStamps = new int[body.blockCount()];
        ranks = new long[body.blockCount() / Long.SIZE + 1];
        found = new int[body.blockCount()];
    }

    /** All writers come before the first reader. */
    public void addWriter(int block) {
        writeStamps[block] = stamp;
    }

    public boolean isWriter(int block) {
        return writeStamps[block] == stamp;
    }

    /** Notes that the block reads the variable before any write of its own. */
    public void addReader(int reader) {
        int next = count;
        include(reader);
        int steps = 0;
        while (next < count) {
            int block = found[next++];
            for (int i = flow.predecessorCount(block) - 1; i >= 0; i--, steps++) {
                int predecessor = flow.predecessor(block, i);
                if (writeStamps[predecessor] != stamp) {
                    include(predecessor);
                }
            }
        }
        budget.spend(steps);
    }

    private void include(int block) {
        int rank = flow.rank(block);
        if ((ranks[rank >> 6] & 1L << rank) == 0) {
            ranks[rank >> 6] |= 1L << rank;
            found[count++] = block;
        }
    }

    /** Puts the blocks in reverse postorder for {@link #get}, and returns their number. No reader may follow. */
    public int sort() {
        int[] order = flow.order();
        for (int word = 0, sorted = 0; sorted < count; word++) {
            for (long bits = ranks[word]; bits != 0; bits &= bits - 1) {
                found[sorted++] = order[word << 6 | Long.numberOfTrailingZeros(bits)];
            }
            ranks[word] = 0;
        }
        return count;
    }

    public int get(int index) {
        return found[index];
    }

    /** Moves on from a sorted variable to the next. */
    public void clear() {
        count = 0;
        stamp++;
    }
}
