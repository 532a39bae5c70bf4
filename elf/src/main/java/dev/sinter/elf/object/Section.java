package dev.sinter.elf.object;

import dev.sinter.wasm.io.Slice;
import java.util.List;

/**
 * A section of an object, with the fields of its header.
 *
 * @param parts what it holds, one after the other, so that the largest arrays are copied only into the file
 * @param link the index of the section that it depends on, or 0
 * @param zeros its size, if it has no bytes in the file
 */
record Section(
        String name,
        int type,
        int flags,
        int alignment,
        int link,
        int info,
        int entryBytes,
        List<Slice> parts,
        int zeros) {
    static final int PROGRAM_BITS = 1;
    static final int SYMBOLS = 2;
    static final int STRINGS = 3;
    static final int RELOCATIONS = 4;
    static final int NO_BITS = 8;

    static final int WRITABLE = 0x1;
    static final int ALLOCATED = 0x2;
    static final int EXECUTABLE = 0x4;
    static final int INFO_IS_SECTION = 0x40;

    /** A section that depends on no other. */
    static Section of(String name, int type, int flags, int alignment, Slice... parts) {
        return new Section(name, type, flags, alignment, 0, 0, 0, List.of(parts), 0);
    }

    static Section ofZeros(String name, int bytes, int alignment) {
        return new Section(name, NO_BITS, ALLOCATED | WRITABLE, alignment, 0, 0, 0, List.of(), bytes);
    }

    int size() {
        int size = 0;
        for (Slice part : parts) {
            size = Math.addExact(size, part.length());
        }
        return size;
    }
}
