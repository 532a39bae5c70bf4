package dev.sinter.bitcode.stream;

import dev.sinter.wasm.io.Slice;

/** Reads fields of any width, least significant bit first. Positions count bits from the start of the file. */
public final class BitReader {
    private static final int WORD = 32;

    private final byte[] bytes;
    private final long start;
    private final long end;
    private long position;

    public BitReader(Slice slice) {
        this.bytes = slice.source().bytes();
        this.start = (long) slice.start() * Byte.SIZE;
        this.end = (long) slice.end() * Byte.SIZE;
        this.position = start;
    }

    long position() {
        return position;
    }

    int byteOffset() {
        return (int) (position / Byte.SIZE);
    }

    long remaining() {
        return end - position;
    }

    void skip(long bits) {
        if (bits < 0 || bits > remaining()) {
            throw endsEarly();
        }
        position += bits;
    }

    void align() {
        skip((start - position) & (WORD - 1));
    }

    /** A field of at most 32 bits. */
    long fixed(int width) {
        if (width > remaining()) {
            throw endsEarly();
        }
        int index = (int) (position >>> 3);
        int skipped = (int) position & 7;
        long window = 0;
        for (int shift = 0; shift < skipped + width; shift += Byte.SIZE) {
            window |= (bytes[index++] & 0xffL) << shift;
        }
        position += width;
        return window >>> skipped & ((1L << width) - 1);
    }

    /** A number in chunks of this width, in each of which the top bit says that another follows. */
    public long variable(int width) {
        long more = 1L << (width - 1);
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += width - 1) {
            long chunk = fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if (chunk < more) {
                return value;
            }
        }
        throw malformed("a number has more than 64 bits");
    }

    /** How many items follow, each of which takes at least a bit. */
    int count(int width) {
        long count = variable(width);
        if (count < 0 || count > Math.min(remaining(), Integer.MAX_VALUE / 2)) {
            throw endsEarly();
        }
        return (int) count;
    }

    Refusal malformed(String cause) {
        return Refusal.malformed(cause, byteOffset());
    }

    private Refusal endsEarly() {
        return malformed("a block or the file ends too early");
    }
}
