package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Strings that end with NUL, each known by its offset. The empty one is at 0. */
final class StringTable {
    private final ByteWriter out = new ByteWriter();

    StringTable() {
        out.u8(0);
    }

    int add(String text) {
        int offset = out.size();
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int plain = 0;
        for (int i = 0; i < bytes.length; i++) {
            // A NUL would end the string early, and other controls would act on the terminal that shows it.
            if (bytes[i] >= 0 && Character.isISOControl(bytes[i])) {
                out.bytes(bytes, plain, i);
                out.bytes(Slice.of(("\\x" + HexFormat.of().toHexDigits(bytes[i])).getBytes(StandardCharsets.UTF_8)));
                plain = i + 1;
            }
        }
        out.bytes(bytes, plain, bytes.length);
        out.u8(0);
        return offset;
    }

    Slice bytes() {
        return out.toSlice();
    }
}
