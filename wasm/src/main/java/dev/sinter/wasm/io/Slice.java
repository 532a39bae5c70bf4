package dev.sinter.wasm.io;

import java.util.Arrays;

/** The bytes of a source from {@code start} up to {@code end}, not copied. */
public record Slice(Source source, int start, int end) {
    public static final Slice EMPTY = of(new byte[0]);

    public static Slice of(byte[] generated) {
        return Source.generated(generated).whole();
    }

    public int length() {
        return end - start;
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(source.bytes(), start, end);
    }

    public ByteReader reader() {
        return new ByteReader(this);
    }
}
