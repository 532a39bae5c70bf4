package dev.sinter.wasm.sourcemap;

import dev.sinter.wasm.io.ByteWriter;

/** The notation of a map's segments: differences from the segment before, in base 64, five bits to a digit. */
final class Mappings {
    // The fields of a segment. It has the first, all but the last, or all.
    static final int OFFSET = 0;
    static final int SOURCE = 1;
    static final int LINE = 2;
    static final int COLUMN = 3;
    static final int NAME = 4;
    static final int FIELDS = 5;

    static final String DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static final int DIGIT_BITS = 5;
    static final int CONTINUES = 1 << DIGIT_BITS;

    private final ByteWriter out;
    private final int[] previous = new int[FIELDS];
    private boolean isFirst = true;

    Mappings(ByteWriter out) {
        this.out = out;
    }

    /** Writes a segment. */
    void add(int... fields) {
        if (!isFirst) {
            out.u8(',');
        }
        isFirst = false;
        for (int field = 0; field < fields.length; field++) {
            long difference = (long) fields[field] - previous[field];
            long rest = Math.abs(difference) << 1 | (difference < 0 ? 1 : 0);
            for (; rest >= CONTINUES; rest >>= DIGIT_BITS) {
                out.u8(DIGITS.charAt((int) (rest % CONTINUES) | CONTINUES));
            }
            out.u8(DIGITS.charAt((int) rest));
            previous[field] = fields[field];
        }
    }
}
