package dev.sinter.wasm.io;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer that writes the binary format's primitives, each number in its shortest form. */
public final class ByteWriter {
    private byte[] bytes;
    private int size;

    public ByteWriter() {
        this(64);
    }

    public ByteWriter(int expectedSize) {
        bytes = new byte[expectedSize];
    }

    public static int unsignedSize(long value) {
        return (70 - Long.numberOfLeadingZeros(value | 1)) / 7;
    }

    public static int signedSize(long value) {
        return (71 - Long.numberOfLeadingZeros(value ^ value >> 63)) / 7;
    }

    public int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** What has been written so far, not copied. */
    public Slice toSlice() {
        return new Slice(Source.generated(bytes), 0, size);
    }

    public void u8(int value) {
        if (size == bytes.length) {
            grow(1);
        }
        bytes[size++] = (byte) value;
    }

    public void u32(int value) {
        u64(Integer.toUnsignedLong(value));
    }

    public void u64(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            u8((int) rest | 0x80);
        }
        u8((int) rest);
    }

    /** A signed LEB128 of any width. */
    public void signed(long value) {
        long rest = value;
        for (; rest < -0x40 || rest >= 0x40; rest >>= 7) {
            u8((int) rest | 0x80);
        }
        u8((int) rest & 0x7f);
    }

    public void fixed32(int value) {
        for (int shift = 0; shift < 32; shift += 8) {
            u8(value >> shift);
        }
    }

    public void fixed64(long value) {
        fixed32((int) value);
        fixed32((int) (value >> 32));
    }

    public void bytes(byte[] from, int start, int end) {
        if (end - start > bytes.length - size) {
            grow(end - start);
        }
        System.arraycopy(from, start, bytes, size, end - start);
        size += end - start;
    }

    public void bytes(Slice slice) {
        bytes(slice.source().bytes(), slice.start(), slice.end());
    }

    /** The slice, after its length. */
    public void sized(Slice slice) {
        u32(slice.length());
        bytes(slice);
    }

    public void name(String name) {
        sized(Slice.of(name.getBytes(StandardCharsets.UTF_8)));
    }

    private void grow(int needed) {
        requireRoom((long) size + needed);
        bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, size + needed, InputLimits.FILE_BYTES));
    }

    /** Refuses an output of this size if no array could hold it. */
    public static void requireRoom(long size) {
        if (size > InputLimits.FILE_BYTES) {
            throw new InputException(
                    "the output would have " + size + " bytes; the limit is " + InputLimits.FILE_BYTES,
                    "leave out debug information, or load large data at run time");
        }
    }
}
