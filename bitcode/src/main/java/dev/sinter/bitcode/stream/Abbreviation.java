package dev.sinter.bitcode.stream;

import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;

/** A layout that a block defines for some of its records: how the code and each field are written. */
final class Abbreviation {
    /** All but the first are in the order of their codes. */
    private enum Encoding {
        LITERAL,
        FIXED,
        VARIABLE,
        ARRAY,
        CHARACTER,
        BLOB
    }

    /** Literals take no room in a record, so without a limit a small file could hold any amount of work. */
    private static final int MAX_FIELDS = 64;

    private static final int MAX_WIDTH = 32;
    private static final Encoding[] ENCODINGS = Encoding.values();
    private static final String CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    private final Encoding[] encodings;

    /** A literal's value, or a width. */
    private final long[] details;

    Abbreviation(BitReader in) {
        int count = in.count(5);
        if (count == 0 || count > MAX_FIELDS) {
            throw in.malformed("an abbreviation has " + count + " fields");
        }
        encodings = new Encoding[count];
        details = new long[count];
        for (int i = 0; i < count; i++) {
            define(in, i);
        }
        for (int i = 0; i < count; i++) {
            boolean isMisplaced = encodings[i] == Encoding.ARRAY
                    ? i == 0
                            || i != count - 2
                            || encodings[i + 1] == Encoding.LITERAL
                            || encodings[i + 1] == Encoding.BLOB
                    : encodings[i] == Encoding.BLOB && (i == 0 || i != count - 1);
            if (isMisplaced) {
                throw in.malformed("an abbreviation has a misplaced array or blob");
            }
        }
    }

    private void define(BitReader in, int i) {
        if (in.fixed(1) == 1) {
            encodings[i] = Encoding.LITERAL;
            details[i] = in.variable(8);
            return;
        }
        int code = (int) in.fixed(3);
        if (code == 0 || code >= ENCODINGS.length) {
            throw in.malformed("an abbreviation has the unknown encoding " + code);
        }
        encodings[i] = ENCODINGS[code];
        if (encodings[i] == Encoding.FIXED || encodings[i] == Encoding.VARIABLE) {
            details[i] = in.variable(5);
            if (details[i] < 0 || details[i] > MAX_WIDTH) {
                throw in.malformed("an abbreviation has a field of " + details[i] + " bits");
            }
            encodings[i] = details[i] == 0 ? Encoding.LITERAL : encodings[i];
        }
    }

    void read(BitReader in, Source source, Fields record) {
        record.begin(scalar(in, 0), in.byteOffset());
        for (int i = 1; i < encodings.length; i++) {
            if (encodings[i] == Encoding.ARRAY) {
                for (int left = in.count(6); left > 0; left--) {
                    record.add(scalar(in, i + 1));
                }
                return;
            } else if (encodings[i] == Encoding.BLOB) {
                int length = in.count(6);
                in.align();
                int start = in.byteOffset();
                in.skip((long) length * Byte.SIZE);
                in.align();
                record.setBlob(new Slice(source, start, start + length));
            } else {
                record.add(scalar(in, i));
            }
        }
    }

    private long scalar(BitReader in, int i) {
        return switch (encodings[i]) {
            case FIXED -> in.fixed((int) details[i]);
            case VARIABLE -> in.variable((int) details[i]);
            case CHARACTER -> CHARACTERS.charAt((int) in.fixed(6));
            default -> details[i];
        };
    }
}
