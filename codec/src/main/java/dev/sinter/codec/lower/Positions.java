package dev.sinter.codec.lower;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of positions in a {@link Schedule}.
 *
 * <p>It is a list of runs, each a sorted array of half-open intervals (start, end, start, end) and under half as long
 * as the next. Adding a few intervals to a large set then copies only a few, so building one piece by piece is not
 * quadratic.
 */
final class Positions {
    /** Runs up to this many ints long are always merged: searching two would cost more than copying. */
    private static final int SHORT_RUN = 32;

    private final int[] run;
    private final @Nullable Positions rest;
    private final int size;
    private final int start;
    private final int end;

    private Positions(int[] run, @Nullable Positions rest) {
        this.run = run;
        this.rest = rest;
        this.size = run.length + (rest == null ? 0 : rest.size);
        this.start = rest == null ? run[0] : Math.min(run[0], rest.start);
        this.end = rest == null ? run[run.length - 1] : Math.max(run[run.length - 1], rest.end);
    }

    /** The set of these sorted intervals, of which there is at least one. */
    static Positions of(int... intervals) {
        return new Positions(intervals, null);
    }

    /** Adds an interval after the first {@code size} ints of a run under construction, and returns the new size. */
    static int append(int[] run, int size, int start, int end) {
        if (size > 0 && run[size - 1] == start) {
            run[size - 1] = end;
            return size;
        }
        run[size] = start;
        run[size + 1] = end;
        return size + 2;
    }

    int first() {
        return start;
    }

    /** The end of the last interval. */
    int last() {
        return end;
    }

    /** The end of the interval around a position, or the position itself if it is not in the set. */
    int endOfIntervalAt(int position) {
        for (Positions part = this; part != null && position < part.end; part = part.rest) {
            int index = firstEndingAfter(part.run, position);
            if (index < part.run.length && part.run[index] <= position) {
                return part.run[index + 1];
            }
        }
        return position;
    }

    boolean overlaps(int from, int to) {
        for (Positions part = this; part != null && from < part.end; part = part.rest) {
            int index = firstEndingAfter(part.run, from);
            if (index < part.run.length && part.run[index] < to) {
                return true;
            }
        }
        return false;
    }

    boolean overlaps(Positions other) {
        if (end <= other.start || other.end <= start) {
            return false;
        }
        Positions larger = size < other.size ? other : this;
        for (Positions part = size < other.size ? this : other; part != null; part = part.rest) {
            for (int i = 0; i < part.run.length; i += 2) {
                if (larger.overlaps(part.run[i], part.run[i + 1])) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The union with a set that this one does not overlap. */
    Positions plus(Positions other) {
        Positions union = size < other.size ? other : this;
        for (Positions part = size < other.size ? this : other; part != null; part = part.rest) {
            union = union.plus(part.run);
        }
        return union;
    }

    private Positions plus(int[] added) {
        int[] merged = added;
        Positions longer = this;
        for (; longer != null && longer.run.length <= Math.max(SHORT_RUN, 2 * merged.length); longer = longer.rest) {
            merged = merge(merged, longer.run);
        }
        return new Positions(merged, longer);
    }

    private static int[] merge(int[] first, int[] second) {
        int[] merged = new int[first.length + second.length];
        int size = 0;
        for (int i = 0, j = 0; i < first.length || j < second.length; ) {
            if (j == second.length || (i < first.length && first[i] < second[j])) {
                size = append(merged, size, first[i], first[i + 1]);
                i += 2;
            } else {
                size = append(merged, size, second[j], second[j + 1]);
                j += 2;
            }
        }
        return size == merged.length ? merged : Arrays.copyOf(merged, size);
    }

    private static int firstEndingAfter(int[] run, int position) {
        int low = 0;
        int high = run.length / 2;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (run[2 * middle + 1] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return 2 * low;
    }
}
