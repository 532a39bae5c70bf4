package dev.sinter.codec.lower;

import java.util.Arrays;

/** Sets of positions as sorted arrays of half-open intervals: start, end, start, end. */
final class Intervals {
    private Intervals() {}

    static boolean overlaps(int[] set, int start, int end) {
        int index = firstEndingAfter(set, start);
        return index < set.length && set[index] < end;
    }

    static boolean overlap(int[] first, int[] second) {
        int[] shorter = first.length < second.length ? first : second;
        int[] longer = first.length < second.length ? second : first;
        for (int i = 0; i < shorter.length; i += 2) {
            if (overlaps(longer, shorter[i], shorter[i + 1])) {
                return true;
            }
        }
        return false;
    }

    /** The union of two disjoint sets, less the first one's intervals that end by {@code horizon}. */
    static int[] union(int[] first, int[] second, int horizon) {
        int i = firstEndingAfter(first, horizon);
        int[] union = new int[first.length - i + second.length];
        int size = 0;
        for (int j = 0; i < first.length || j < second.length; ) {
            if (j == second.length || (i < first.length && first[i] < second[j])) {
                size = append(union, size, first[i], first[i + 1]);
                i += 2;
            } else {
                size = append(union, size, second[j], second[j + 1]);
                j += 2;
            }
        }
        return size == union.length ? union : Arrays.copyOf(union, size);
    }

    /** Adds an interval after the first {@code size} ints of a set under construction, and returns the new size. */
    static int append(int[] set, int size, int start, int end) {
        if (size > 0 && set[size - 1] == start) {
            set[size - 1] = end;
            return size;
        }
        set[size] = start;
        set[size + 1] = end;
        return size + 2;
    }

    private static int firstEndingAfter(int[] set, int position) {
        int low = 0;
        int high = set.length / 2;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (set[2 * middle + 1] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return 2 * low;
    }
}
