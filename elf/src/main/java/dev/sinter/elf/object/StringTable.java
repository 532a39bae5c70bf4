package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Printable;
import dev.sinter.wasm.io.Slice;
import java.nio.charset.StandardCharsets;

/** Strings that end with NUL, each known by its offset. The empty one is at 0. */
final class StringTable {
    private final ByteWriter out = new ByteWriter();

    StringTable() {
        out.u8(0);
    }

    int add(String text) {
        int offset = out.size();
        out.bytes(Slice.of(Printable.of(text).getBytes(StandardCharsets.UTF_8)));
        out.u8(0);
        return offset;
    }

    Slice bytes() {
        return out.toSlice();
    }
}
