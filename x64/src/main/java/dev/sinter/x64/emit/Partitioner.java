package dev.sinter.x64.emit;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Deals functions out to partitions, so that all get about as many bytes. The large go first, each to the emptiest
 * partition. The small then fill the partitions up one after another, which keeps neighbours together.
 */
final class Partitioner {
    /** A function is large if it is over this part of a partition, so this is also how uneven the small leave them. */
    private static final int GRAIN = 32;

    private static final int UNASSIGNED = -1;

    private final int[] sizes;
    private final int[] partitions;
    private final long[] loads;

    private Partitioner(int[] sizes, int count) {
        this.sizes = sizes;
        this.partitions = new int[sizes.length];
        this.loads = new long[count];
        Arrays.fill(partitions, UNASSIGNED);
    }

    /** The partition of each function. The first starts with {@code reserved} bytes, and gets the {@code pinned} one. */
    static int[] assign(int[] sizes, int count, int reserved, int pinned) {
        Partitioner partitioner = new Partitioner(sizes, count);
        partitioner.loads[0] = reserved;
        partitioner.put(pinned, 0);
        long total = reserved + Arrays.stream(sizes).asLongStream().sum();
        partitioner.spreadLarge(total / count / GRAIN);
        partitioner.pourSmall(partitioner.level(total));
        return partitioner.partitions;
    }

    private void put(int function, int partition) {
        partitions[function] = partition;
        loads[partition] += sizes[function];
    }

    private void spreadLarge(long threshold) {
        int[] large = IntStream.range(0, sizes.length)
                .filter(function -> sizes[function] > threshold && partitions[function] == UNASSIGNED)
                .toArray();
        IntArrays.stableSort(large, (a, b) -> Integer.compare(sizes[b], sizes[a]));
        for (int function : large) {
            int emptiest = 0;
            for (int partition = 1; partition < loads.length; partition++) {
                emptiest = loads[partition] < loads[emptiest] ? partition : emptiest;
            }
            put(function, emptiest);
        }
    }

    /** The load that the small functions bring the partitions to, leaving out those that are beyond it already. */
    private long level(long total) {
        long[] rising = loads.clone();
        Arrays.sort(rising);
        long rest = total;
        int open = rising.length;
        while (open > 1 && rising[open - 1] > rest / open) {
            rest -= rising[--open];
        }
        return Math.ceilDiv(rest, open);
    }

    /** What one partition takes over the level, the next takes under it. */
    private void pourSmall(long level) {
        int partition = 0;
        long room = Math.max(0, level - loads[0]);
        for (int function = 0; function < sizes.length; function++) {
            if (partitions[function] == UNASSIGNED) {
                while (room <= 0 && partition + 1 < loads.length) {
                    room += Math.max(0, level - loads[++partition]);
                }
                put(function, partition);
                room -= sizes[function];
            }
        }
    }
}
