package dev.sinter.trace;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;

/** A histogram whose buckets are at most 1/128 of their values wide, so that it stays small for any number of calls. */
final class Durations {
    private static final int PRECISION = 8;

    /** By the least value of each bucket. */
    private final Long2LongOpenHashMap counts = new Long2LongOpenHashMap(0);

    private long count;
    private long longest;

    void add(long nanoseconds) {
        int dropped = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(nanoseconds) - PRECISION);
        counts.addTo(nanoseconds >> dropped << dropped, 1);
        count++;
        longest = Math.max(longest, nanoseconds);
    }

    long count() {
        return count;
    }

    long longest() {
        return longest;
    }

    /** By the nearest rank: the least duration that so many hundredths of all do not exceed. */
    long percentile(int percent) {
        long[] buckets = counts.keySet().toLongArray();
        Arrays.sort(buckets);
        long missing = Math.ceilDiv(count * percent, 100);
        for (long bucket : buckets) {
            missing -= counts.get(bucket);
            if (missing <= 0) {
                return bucket;
            }
        }
        return 0;
    }
}
