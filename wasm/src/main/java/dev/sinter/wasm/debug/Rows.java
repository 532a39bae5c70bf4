package dev.sinter.wasm.debug;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;

/** Distinct rows of a few numbers each, numbered in the order of their arrival. */
public final class Rows {
    private final int width;
    private int[] cells = new int[0];
    private int count;

    /** A hash table, at most half full, of one more than each row's number. */
    private int[] slots = new int[2];

    public Rows(int width) {
        this.width = width;
    }

    public int count() {
        return count;
    }

    public int get(int row, int column) {
        return cells[row * width + column];
    }

    /** The number of a row, which is added if it is new. */
    public int number(int... row) {
        int slot = slotFor(row, 0);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        if (cells.length == count * width) {
            cells = Arrays.copyOf(cells, (2 * count + 4) * width);
        }
        System.arraycopy(row, 0, cells, count * width, width);
        slots[slot] = ++count;
        if (2 * count > slots.length) {
            slots = new int[2 * slots.length];
            for (int old = 0; old < count; old++) {
                slots[slotFor(cells, old * width)] = old + 1;
            }
        }
        return count - 1;
    }

    private int slotFor(int[] row, int start) {
        int hash = 0;
        for (int i = start; i < start + width; i++) {
            hash = HashCommon.mix(hash + row[i]);
        }
        int slot = hash & (slots.length - 1);
        while (slots[slot] != 0
                && !Arrays.equals(cells, (slots[slot] - 1) * width, slots[slot] * width, row, start, start + width)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
