package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Spans;
import java.util.HashMap;
import java.util.Map;

/** What the C runtime reads of an image: a {@code sinter_image}, then its spans, origins and names. The data follows. */
final class RuntimeTables {
    private static final int HEADER_BYTES = 10 * Integer.BYTES;
    private static final int SPAN_BYTES = 3 * Integer.BYTES;
    private static final int ORIGIN_BYTES = 2 * Integer.BYTES;

    private RuntimeTables() {}

    static Slice write(Image image, CodeReferences references) {
        Spans spans = image.spans();
        StringTable names = new StringTable();
        Slice origins = origins(spans, names);
        int originsOffset = HEADER_BYTES + spans.starts().length * SPAN_BYTES;
        int namesOffset = originsOffset + origins.length();
        int dataOffset = namesOffset + names.bytes().length();

        ByteWriter out = new ByteWriter(dataOffset);
        references.write(out, 0);
        out.fixed32(dataOffset);
        out.fixed32(HEADER_BYTES);
        out.fixed32(originsOffset);
        out.fixed32(namesOffset);
        out.fixed32(image.code().length);
        out.fixed32(spans.starts().length);
        out.fixed32(image.offsetOf(Routine.ENTER));
        out.fixed32(image.offsetOf(Routine.FAULT));
        out.fixed32(image.initialiser());
        for (int span = 0; span < spans.starts().length; span++) {
            out.fixed32(spans.starts()[span]);
            out.fixed32(spans.frameSizes()[span]);
            out.fixed32(spans.origins()[span]);
        }
        out.bytes(origins);
        out.bytes(names.bytes());
        return out.toSlice();
    }

    /** A function has an origin for each place where it was inlined, and they share its name. */
    private static Slice origins(Spans spans, StringTable names) {
        ByteWriter out = new ByteWriter(spans.callers().length * ORIGIN_BYTES);
        Map<String, Integer> offsets = new HashMap<>();
        for (int origin = 0; origin < spans.callers().length; origin++) {
            out.fixed32(offsets.computeIfAbsent(spans.names().get(origin), names::add));
            out.fixed32(spans.callers()[origin]);
        }
        return out.toSlice();
    }
}
