package dev.sinter.elf.object;

import static java.util.Objects.requireNonNull;

import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Printable;
import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.abi.HostCall;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Landings;
import dev.sinter.x64.image.Partition;
import dev.sinter.x64.image.Spans;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * What the C runtime reads of a partition: a {@code sinter_partition}, then its spans, landings, origins and names. In the first,
 * that structure starts a {@code sinter_image}, whose array of partitions comes before the spans. Any
 * {@link InstrumentTables} follow, and then the data.
 */
final class RuntimeTables {
    private static final int PARTITION_BYTES = 8 * Integer.BYTES;
    private static final int IMAGE_BYTES = PARTITION_BYTES + 7 * Integer.BYTES;
    private static final int SPAN_BYTES = 3 * Integer.BYTES;
    private static final int LANDING_BYTES = 2 * Integer.BYTES;
    private static final int ORIGIN_BYTES = 4 * Integer.BYTES;

    private final Image image;
    private final Partition partition;
    private final int codeSymbol;
    private final CodeReferences references;
    private final ByteWriter spans = new ByteWriter();
    private final ByteWriter landings = new ByteWriter();
    private final ByteWriter origins = new ByteWriter();
    private final StringTable names = new StringTable();

    /** A function has an origin for each place where it was inlined, and they share its name and its file's. */
    private final Map<String, Integer> nameOffsets = new HashMap<>();

    /** The partition's own number for each of the image's origins that it has. */
    private final Map<Integer, Integer> numbers = new HashMap<>(Map.of(Spans.NONE, Spans.NONE));

    RuntimeTables(Image image, Partition partition, int codeSymbol, CodeReferences references) {
        this.image = image;
        this.partition = partition;
        this.codeSymbol = codeSymbol;
        this.references = references;
        int[] starts = image.spans().starts();
        for (int span = image.spans().find(partition.start());
                span < starts.length && starts[span] < partition.end();
                span++) {
            spans.fixed32(Math.max(0, starts[span] - partition.start()));
            spans.fixed32(image.spans().frameSizes()[span]);
            spans.fixed32(number(image.spans().origins()[span]) << HostCall.SAVED_REGISTERS
                    | image.spans().saved()[span]);
        }
        addLandings(image.spans().landings());
    }

    private void addLandings(Landings all) {
        int found = Arrays.binarySearch(all.returns(), partition.start() + 1);
        for (int call = found < 0 ? ~found : found;
                call < all.returns().length && all.returns()[call] <= partition.end();
                call++) {
            landings.fixed32(all.returns()[call] - partition.start());
            landings.fixed32(all.targets()[call] - partition.start());
        }
    }

    /** Adds the origin and those that it was inlined into, as far as they are new. */
    private int number(int origin) {
        Deque<Integer> chain = new ArrayDeque<>();
        int known = origin;
        for (; !numbers.containsKey(known); known = image.spans().callers()[known]) {
            chain.push(known);
        }
        int number = requireNonNull(numbers.get(known));
        for (int next : chain) {
            SourceFrame frame = image.spans().frames().get(next);
            origins.fixed32(nameOffsets.computeIfAbsent(frame.function(), names::add));
            origins.fixed32(
                    frame.line() == 0 ? 0 : nameOffsets.computeIfAbsent(Printable.of(frame.file()), names::add));
            origins.fixed32(frame.line());
            origins.fixed32(number);
            number = origins.size() / ORIGIN_BYTES - 1;
            numbers.put(next, number);
        }
        return number;
    }

    Slice ofPartition() {
        return finish(start(PARTITION_BYTES));
    }

    /** {@code others} are the symbols of the other partitions' tables, and {@code record} that of the image's record. */
    Slice ofImage(int[] others, int record) {
        int spansOffset = IMAGE_BYTES + (1 + others.length) * Integer.BYTES;
        int namesEnd = spansOffset
                + spans.size()
                + landings.size()
                + origins.size()
                + names.bytes().length();
        int instrumentsOffset = Math.ceilDiv(namesEnd, Integer.BYTES) * Integer.BYTES;
        ByteWriter instruments = new ByteWriter();
        if (image.instruments() != null) {
            InstrumentTables.write(instruments, image, image.instruments());
            references.add(instrumentsOffset, record, 0);
        }
        ByteWriter out = start(spansOffset);
        out.fixed32(instrumentsOffset + instruments.size());
        out.fixed32(instrumentsOffset);
        out.fixed32(IMAGE_BYTES);
        out.fixed32(1 + others.length);
        out.fixed32(image.offsetOf(Routine.ENTER));
        out.fixed32(image.offsetOf(Routine.FAULT));
        out.fixed32(image.initialiser());
        out.fixed32(0);
        for (int symbol : others) {
            // Adding the field's own offset makes the distance count from the structure.
            references.write(out, symbol, out.size());
        }
        finish(out);
        out.bytes(Slice.of(new byte[instrumentsOffset - namesEnd]));
        out.bytes(instruments.toSlice());
        return out.toSlice();
    }

    private ByteWriter start(int spansOffset) {
        ByteWriter out = new ByteWriter();
        references.write(out, codeSymbol, 0);
        out.fixed32(spansOffset);
        out.fixed32(spansOffset + spans.size());
        out.fixed32(spansOffset + spans.size() + landings.size());
        out.fixed32(spansOffset + spans.size() + landings.size() + origins.size());
        out.fixed32(partition.size());
        out.fixed32(spans.size() / SPAN_BYTES);
        out.fixed32(landings.size() / LANDING_BYTES);
        return out;
    }

    private Slice finish(ByteWriter out) {
        out.bytes(spans.toSlice());
        out.bytes(landings.toSlice());
        out.bytes(origins.toSlice());
        out.bytes(names.bytes());
        return out.toSlice();
    }
}
