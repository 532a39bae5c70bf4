package dev.sinter.wasm.dwarf;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** The attributes of one entry, with their values as they were encoded. It is filled again for each. */
final class Entry {
    private static final int ABSENT = -1;

    private int[] attributes = IntArrays.EMPTY_ARRAY;
    private int[] forms = IntArrays.EMPTY_ARRAY;
    private long[] values = LongArrays.EMPTY_ARRAY;

    int tag;
    boolean hasChildren;

    void start(Abbreviations.Shape shape) {
        tag = shape.tag();
        hasChildren = shape.hasChildren();
        attributes = shape.attributes();
        forms = IntArrays.grow(forms, attributes.length, 0);
        values = LongArrays.grow(values, attributes.length, 0);
    }

    /** Fills in the attribute at a position in the shape. */
    void set(int position, int form, long value) {
        forms[position] = form;
        values[position] = value;
    }

    boolean has(int attribute) {
        return find(attribute) != ABSENT;
    }

    /** 0 if it has no such attribute. */
    int form(int attribute) {
        int position = find(attribute);
        return position == ABSENT ? 0 : forms[position];
    }

    /** The same. */
    long value(int attribute) {
        int position = find(attribute);
        return position == ABSENT ? 0 : values[position];
    }

    private int find(int attribute) {
        for (int position = 0; position < attributes.length; position++) {
            if (attributes[position] == attribute) {
                return position;
            }
        }
        return ABSENT;
    }
}
