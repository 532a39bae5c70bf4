package dev.sinter.bitcode.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.io.Slice;
import java.util.Arrays;
import java.util.List;

/** One record of a block: a code, and numbers that are taken in order. */
public final class Fields {
    private long[] fields = new long[16];
    private int count;
    private int taken;
    private int code;
    private int offset;
    private Slice blob = Slice.EMPTY;

    void begin(long newCode, int newOffset) {
        code = (int) newCode;
        offset = newOffset;
        count = 0;
        taken = 0;
        blob = Slice.EMPTY;
    }

    void add(long field) {
        if (count == fields.length) {
            fields = Arrays.copyOf(fields, 2 * count + 1);
        }
        fields[count++] = field;
    }

    void setBlob(Slice bytes) {
        blob = bytes;
    }

    /** A copy that outlives the reading of the next record. */
    public Fields keep() {
        return keep(remaining());
    }

    /** The same with at most so many fields. */
    public Fields keep(int most) {
        Fields copy = new Fields();
        copy.begin(code, offset);
        copy.count = Math.min(most, remaining());
        copy.fields = Arrays.copyOfRange(fields, taken, taken + copy.count);
        return copy;
    }

    public int code() {
        return code;
    }

    public Slice blob() {
        return blob;
    }

    public int remaining() {
        return count - taken;
    }

    public boolean hasMore() {
        return taken < count;
    }

    public long next() {
        if (taken == count) {
            throw malformed("a record with the code " + code + " is too short");
        }
        return fields[taken++];
    }

    /** The next field, or 0 if the record has ended, as those of older versions do. */
    public long optional() {
        return hasMore() ? next() : 0;
    }

    /** The next field, whose lowest bit is its sign. Minus zero stands for the least integer. */
    public long signed() {
        long field = next();
        return (field & 1) == 0 ? field >>> 1 : field == 1 ? Long.MIN_VALUE : -(field >>> 1);
    }

    /** The next field, which numbers one of {@code bound} things that are called {@code what}. */
    public int index(long bound, String what) {
        long index = next();
        if (index < 0 || index >= bound) {
            throw malformed("there is no " + what + " " + Long.toUnsignedString(index));
        }
        return (int) index;
    }

    public <T> T among(List<T> things, String what) {
        return things.get(index(things.size(), what));
    }

    public void skip(long fieldCount) {
        for (long left = fieldCount; left != 0; left--) {
            next();
        }
    }

    /** The next fields, each of which is a byte. */
    public byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) next();
        }
        return bytes;
    }

    /** The rest of the record. */
    public String text() {
        return new String(bytes(remaining()), UTF_8);
    }

    /** A length, and so many bytes. */
    public String sizedText() {
        return new String(bytes(index(remaining(), "text of the length")), UTF_8);
    }

    public String terminatedText() {
        int length = 0;
        while (taken + length < count && fields[taken + length] != 0) {
            length++;
        }
        String text = new String(bytes(length), UTF_8);
        skip(1);
        return text;
    }

    public Refusal malformed(String cause) {
        return Refusal.malformed(cause, offset);
    }
}
