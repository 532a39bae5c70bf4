package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import java.util.List;

/** A {@code sinter_instruments}, followed by its functions, sleds, counters and names. */
final class InstrumentTables {
    private static final int HEADER_BYTES = 8 * Integer.BYTES;

    private InstrumentTables() {}

    /** The first field is left for a relocation that leads to the image's record. */
    static void write(ByteWriter out, Image image, Instruments added) {
        StringTable names = new StringTable();
        ByteWriter functions = new ByteWriter();
        int[][] ranges = added.sledRanges();
        for (int function = 0; function < ranges.length; function++) {
            functions.fixed32(names.add(added.functions().get(function).name()));
            functions.fixed32(added.functions().get(function).isImport() ? 1 : 0);
            functions.fixed32(ranges[function][0]);
            functions.fixed32(ranges[function][1] - ranges[function][0]);
        }
        ByteWriter sleds = sleds(image, added);
        ByteWriter counters = new ByteWriter();
        for (Instruments.Counters array : added.counters()) {
            counters.fixed32(names.add(array.name()));
            counters.fixed32(array.length());
        }

        List<Slice> parts = List.of(functions.toSlice(), sleds.toSlice(), counters.toSlice(), names.bytes());
        out.fixed32(0);
        int offset = HEADER_BYTES;
        for (Slice part : parts) {
            out.fixed32(offset);
            offset += part.length();
        }
        out.fixed32(added.functions().size());
        out.fixed32(added.sleds().size());
        out.fixed32(added.counters().size());
        parts.forEach(out::bytes);
    }

    private static ByteWriter sleds(Image image, Instruments added) {
        ByteWriter rows = new ByteWriter();
        int partition = 0;
        for (Instruments.Sled sled : added.sleds()) {
            while (sled.offset() >= image.partitions().get(partition).end()) {
                partition++;
            }
            int start = image.partitions().get(partition).start();
            rows.fixed32(partition);
            rows.fixed32(sled.offset() - start);
            rows.fixed32(sled.detour() - start);
            rows.fixed32(added.functions().get(sled.function()).raisesEvents() ? sled.function() : -1);
        }
        return rows;
    }
}
