package dev.sinter.wasm.dwarf;

import dev.sinter.wasm.dwarf.Dwarf.Attribute;

/** The attributes of one entry, with their values as they were encoded. It is filled again for each. */
final class Entry {
    /** No later attribute matters here. */
    private static final int LIMIT = Attribute.SPLIT_FILE + 1;

    private final short[] forms = new short[LIMIT];
    private final long[] values = new long[LIMIT];

    /** An attribute is present if its stamp is the entry's, which saves clearing the arrays. */
    private final int[] stamps = new int[LIMIT];

    private int stamp = 1;

    int tag;
    boolean hasChildren;

    void start(Abbreviations.Shape shape) {
        tag = shape.tag();
        hasChildren = shape.hasChildren();
        stamp++;
    }

    void set(int attribute, int form, long value) {
        if (attribute >= 0 && attribute < LIMIT) {
            forms[attribute] = (short) form;
            values[attribute] = value;
            stamps[attribute] = stamp;
        }
    }

    boolean has(int attribute) {
        return stamps[attribute] == stamp;
    }

    /** 0 if it has no such attribute. */
    int form(int attribute) {
        return has(attribute) ? forms[attribute] : 0;
    }

    /** The same. */
    long value(int attribute) {
        return has(attribute) ? values[attribute] : 0;
    }
}
