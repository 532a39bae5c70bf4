package dev.sinter.x64.allocate;

import java.util.Arrays;

/** A set of positions, as ascending half-open ranges. */
final class Ranges {
    private int[] bounds = new int[2];
    private int count;

    int count() {
        return count;
    }

    int from(int range) {
        return bounds[2 * range];
    }

    int to(int range) {
        return bounds[2 * range + 1];
    }

    int start() {
        return from(0);
    }

    int end() {
        return to(count - 1);
    }

    int length() {
        int length = 0;
        for (int i = 0; i < count; i++) {
            length += to(i) - from(i);
        }
        return length;
    }

    /** Adds a range that starts no earlier than the last one ends. */
    void append(int from, int to) {
        if (count == 0 || end() != from) {
            reserve(count + 1);
            bounds[2 * count++] = from;
        }
        bounds[2 * count - 1] = to;
    }

    private void reserve(int ranges) {
        if (2 * ranges > bounds.length) {
            bounds = Arrays.copyOf(bounds, 4 * ranges);
        }
    }

    /** The first range that ends after the position, or the count. */
    int firstAfter(int position) {
        return firstAfter(position, count);
    }

    private int firstAfter(int position, int limit) {
        int low = 0;
        for (int high = limit; low < high; ) {
            int middle = (low + high) >>> 1;
            if (to(middle) <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Quick if the other set has few ranges, however many this one has. */
    boolean overlaps(Ranges other) {
        for (int i = 0; i < other.count; i++) {
            int range = firstAfter(other.from(i));
            if (range < count && from(range) < other.to(i)) {
                return true;
            }
        }
        return false;
    }

    /** Adds a set that does not overlap this one. Ranges that then touch stay apart until {@link #joinNeighbours}. */
    void addAll(Ranges other) {
        reserve(count + other.count);
        int unmoved = count;
        for (int i = other.count - 1; i >= 0; i--) {
            int place = firstAfter(other.from(i), unmoved);
            System.arraycopy(bounds, 2 * place, bounds, 2 * (place + i + 1), 2 * (unmoved - place));
            bounds[2 * (place + i)] = other.from(i);
            bounds[2 * (place + i) + 1] = other.to(i);
            unmoved = place;
        }
        count += other.count;
    }

    void joinNeighbours() {
        int before = count;
        count = 0;
        for (int i = 0; i < before; i++) {
            append(from(i), to(i));
        }
    }
}
