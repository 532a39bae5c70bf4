package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value or a stretch of memory before layout. A byte is a plain number or part of an address. An address has its offset
 * in the bytes, and in each byte's tag its base and the byte's position; so it survives being copied in any pieces.
 */
final class Bytes {
    /** The base of plain numbers. */
    static final int NUMBER = 0;

    /** The base of bytes that mix numbers with addresses, or hold only part of one. */
    static final int MIXED = -1;

    private static final int POSITION_BITS = 3;

    final byte[] bits;

    /** Null while all bytes are numbers. */
    private int @Nullable [] tags;

    Bytes(byte[] bits) {
        this.bits = bits;
    }

    static Bytes of(long value, int width, int base) {
        Bytes bytes = new Bytes(new byte[width]);
        bytes.put(0, value, width, base);
        return bytes;
    }

    static Bytes of(Vector value, int width) {
        Bytes bytes = new Bytes(new byte[width]);
        for (int i = 0; i < width; i++) {
            bytes.bits[i] = (byte) value.lane(Byte.SIZE, i);
        }
        return bytes;
    }

    void put(int at, long value, int width, int base) {
        for (int i = 0; i < width; i++) {
            bits[at + i] = (byte) (value >>> (i * Byte.SIZE));
            tag(at + i, base == NUMBER ? NUMBER : base << POSITION_BITS | i);
        }
    }

    /** Up to eight bytes, sign-extended: a number, or an address's offset. */
    long get(int at, int width) {
        long value = bits[at + width - 1];
        for (int i = width - 2; i >= 0; i--) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(bits[at + i]);
        }
        return value;
    }

    long scalar() {
        return get(0, Math.min(bits.length, Long.BYTES));
    }

    Vector vector() {
        return new Vector(scalar(), bits.length > Long.BYTES ? get(Long.BYTES, Long.BYTES) : 0);
    }

    boolean isNumber(int at, int length) {
        for (int i = at; tags != null && i < at + length; i++) {
            if (tags[i] != NUMBER) {
                return false;
            }
        }
        return true;
    }

    /** The base of the address that lies exactly here, or {@link #NUMBER} or {@link #MIXED}. */
    int base(int at, int width) {
        if (tags == null || isNumber(at, width)) {
            return NUMBER;
        }
        int base = tags[at] >> POSITION_BITS;
        for (int i = 0; i < width; i++) {
            if (base == NUMBER || tags[at + i] != (base << POSITION_BITS | i)) {
                return MIXED;
            }
        }
        return base;
    }

    /** The two ranges may overlap. */
    void copy(int at, Bytes source, int from, int length) {
        System.arraycopy(source.bits, from, bits, at, length);
        if (!source.isNumber(from, length)) {
            tags = tags == null ? new int[bits.length] : tags;
            System.arraycopy(Objects.requireNonNull(source.tags), from, tags, at, length);
        } else if (tags != null) {
            Arrays.fill(tags, at, at + length, NUMBER);
        }
    }

    /** A copy of some bytes, with zeros after them up to a length. */
    Bytes slice(int at, int length, int paddedLength) {
        Bytes slice = new Bytes(new byte[paddedLength]);
        slice.copy(0, this, at, length);
        return slice;
    }

    private void tag(int at, int tag) {
        if (tags == null && tag != NUMBER) {
            tags = new int[bits.length];
        }
        if (tags != null) {
            tags[at] = tag;
        }
    }
}
