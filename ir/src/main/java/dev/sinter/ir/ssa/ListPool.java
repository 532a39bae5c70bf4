package dev.sinter.ir.ssa;

import java.util.Arrays;

/**
 * Many short lists of ints in one array. A list is known by a handle, which changes when the list outgrows its place.
 * The length stands just before the elements, and the place has room for the next power of two.
 */
final class ListPool {
    static final int EMPTY = 1;

    private int[] pool;
    private int used = EMPTY;

    ListPool(int expectedSize) {
        pool = new int[expectedSize + EMPTY];
    }

    int size(int list) {
        return pool[list - 1];
    }

    int get(int list, int index) {
        return pool[list + index];
    }

    void set(int list, int index, int element) {
        pool[list + index] = element;
    }

    void fill(int list, int[] source, int start) {
        int[] elements = pool;
        for (int i = elements[list - 1] - 1; i >= 0; i--) {
            elements[list + i] = source[start + i];
        }
    }

    /** In the first {@code count} of these lists, replaces elements as {@link Body#replaceUses} says. */
    void replace(int[] lists, int count, int[] replacements) {
        int[] elements = pool;
        for (int i = 0; i < count; i++) {
            for (int slot = lists[i], end = slot + elements[slot - 1]; slot < end; slot++) {
                if (replacements[elements[slot]] != 0) {
                    elements[slot] = replacements[elements[slot]] - 1;
                }
            }
        }
    }

    /** A new list of this many zeros. */
    int allocate(int size) {
        if (size == 0) {
            return EMPTY;
        }
        int list = used + 1;
        used = list + (size <= 2 ? size : Integer.highestOneBit(size - 1) << 1);
        if (used > pool.length) {
            pool = Arrays.copyOf(pool, 2 * used);
        }
        pool[list - 1] = size;
        return list;
    }

    /** Appends the element, and returns the list's handle from now on. */
    int add(int list, int element) {
        int size = size(list);
        int grown = list;
        if ((size & size - 1) == 0) {
            grown = allocate(size + 1);
            System.arraycopy(pool, list, pool, grown, size);
        }
        pool[grown - 1] = size + 1;
        pool[grown + size] = element;
        return grown;
    }

    void truncate(int list, int size) {
        pool[list - 1] = size;
    }
}
