package dev.sinter.ir.program;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** Orders things that are written as numbers, so that those which are written most often get the shortest. */
public final class Ranking {
    private static final int BITS_PER_BYTE = 7;

    private Ranking() {}

    /**
     * Sorts the members from position {@code from} on, given that the one at position {@code p} will be written as
     * {@code base + p}. Those whose numbers have the same length end in rising order, which compresses best.
     */
    public static void sort(int[] members, int from, int[] uses, int base, boolean isSigned) {
        long[] keys = new long[members.length - from];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (long) -uses[members[from + i]] << Integer.SIZE | members[from + i];
        }
        LongArrays.quickSort(keys);
        for (int i = 0; i < keys.length; i++) {
            members[from + i] = (int) keys[i];
        }
        long limit = 1L << (isSigned ? BITS_PER_BYTE - 1 : BITS_PER_BYTE);
        for (int start = from; start < members.length; limit <<= BITS_PER_BYTE) {
            int end = Math.clamp(limit - base, start, members.length);
            IntArrays.quickSort(members, start, end);
            start = end;
        }
    }
}
