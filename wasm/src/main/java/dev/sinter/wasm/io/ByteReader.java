package dev.sinter.wasm.io;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A cursor over a slice that reads the binary format's primitives. Positions are offsets in the source. */
public final class ByteReader {
    private final Source source;
    private final byte[] bytes;
    private final int end;
    private int position;

    public ByteReader(Slice slice) {
        this.source = slice.source();
        this.bytes = source.bytes();
        this.position = slice.start();
        this.end = slice.end();
    }

    public Source source() {
        return source;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public boolean hasMore() {
        return position < end;
    }

    /** The error for a fault at the cursor. */
    public InputException error(String cause) {
        return source.error(position, cause);
    }

    public int peek() {
        if (position >= end) {
            throw truncated();
        }
        return bytes[position] & 0xff;
    }

    public int u8() {
        int value = peek();
        position++;
        return value;
    }

    /** An unsigned LEB128 of 32 bits; values from 2^31 up come back negative. */
    public int u32() {
        int first = u8();
        return first < 0x80 ? first : (int) continueLeb(first, 32, false);
    }

    public long u64() {
        return continueLeb(u8(), 64, false);
    }

    public int s32() {
        int first = u8();
        return first < 0x80 ? first << 25 >> 25 : (int) continueLeb(first, 32, true);
    }

    public long s33() {
        return continueLeb(u8(), 33, true);
    }

    public long s64() {
        return continueLeb(u8(), 64, true);
    }

    private long continueLeb(int first, int bits, boolean signed) {
        int start = position - 1;
        long value = first & 0x7f;
        int shift = 7;
        int last = first;
        for (; last >= 0x80; shift += 7) {
            if (shift >= bits) {
                throw source.error(start, "integer representation too long");
            }
            last = u8();
            value |= (long) (last & 0x7f) << shift;
        }
        if (shift > bits) {
            int used = 7 - (shift - bits);
            int excess = signed ? last << 25 >> (24 + used) : last >> used;
            if (excess != 0 && excess != -1) {
                throw source.error(start, "integer too large");
            }
        }
        return signed && shift < 64 ? value << (64 - shift) >> (64 - shift) : value;
    }

    /** Four bytes, little-endian. */
    public int fixed32() {
        return u8() | u8() << 8 | u8() << 16 | u8() << 24;
    }

    public long fixed64() {
        return Integer.toUnsignedLong(fixed32()) | (long) fixed32() << 32;
    }

    /** The length of a vector. Each element takes a byte at least, so it is safe to allocate this many. */
    public int count() {
        int start = position;
        int count = u32();
        if (count < 0 || count > remaining()) {
            throw source.error(
                    start,
                    "length " + Integer.toUnsignedString(count) + " is more than the " + remaining() + " bytes left");
        }
        return count;
    }

    /** The length of a vector of things that have a limit. */
    public int count(String things, int limit) {
        int start = position;
        int count = count();
        InputLimits.check(source, start, things, count, limit);
        return count;
    }

    public Slice slice(int length) {
        if (length < 0 || length > remaining()) {
            throw truncated();
        }
        position += length;
        return new Slice(source, position - length, position);
    }

    /** Bytes that follow their own length. */
    public Slice sized() {
        return slice(count());
    }

    public Slice rest() {
        return slice(remaining());
    }

    public String name() {
        Slice text = sized();
        String name = new String(bytes, text.start(), text.length(), StandardCharsets.UTF_8);
        // Decoding marks each malformed sequence with U+FFFD, which a name may also spell out properly.
        if (name.indexOf('\uFFFD') >= 0 && !Arrays.equals(name.getBytes(StandardCharsets.UTF_8), text.toArray())) {
            throw source.error(text.start(), "malformed UTF-8 in a name");
        }
        return name;
    }

    private InputException truncated() {
        return source.error(end, "unexpected end of " + (end == bytes.length ? "file" : "section or function"));
    }
}
