package dev.sinter.wasm.dwarf;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;

/**
 * A unit or a line program, which start alike.
 *
 * @param content what follows the version
 * @param offsetSize the bytes of each offset into a section
 */
record Framed(Slice content, int version, int offsetSize) {
    private static final int LONG_FORMAT = -1;

    /** Leaves the reader after the whole of it. */
    static Framed read(ByteReader in) {
        int length = in.fixed32();
        boolean isLong = length == LONG_FORMAT;
        ByteReader content =
                DwarfSections.take(in, isLong ? in.fixed64() : length).reader();
        int version = (int) DwarfSections.fixed(content, Short.BYTES);
        return new Framed(content.rest(), version, isLong ? Long.BYTES : Integer.BYTES);
    }

    ByteReader open() {
        if (version < 2 || version > 5) {
            throw content.reader().error("the version is " + version + ", and not one from 2 to 5");
        }
        return content.reader();
    }
}
