package dev.sinter.x64.abi;

/** The fields of a table, which is an array of references. Code grows it without the host. */
public final class TableRecord {
    public static final int BASE = 0;
    public static final int LENGTH = 8;

    /** How many elements there is room for, which is no more than the table's maximum. */
    public static final int CAPACITY = 16;

    public static final int BYTES = 24;

    private TableRecord() {}
}
