package dev.sinter.link.size;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Program;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.wasm.io.Slice;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How many bytes of a linked module's file each data object takes. Zeros that no segment holds are free, and a string
 * that lies in the tail of another leaves the cost to that one.
 */
final class DataShares {
    private DataShares() {}

    static long[] of(Program program, MemoryMap memory) {
        NavigableMap<Long, Slice> segments = memory.byAddress(program.dataSegments());
        List<DataObject> objects = program.dataObjects();
        List<Integer> byAddress = IntStream.range(0, objects.size())
                .boxed()
                .sorted(Comparator.comparingLong(object -> memory.addressOf(object)))
                .toList();
        long[] shares = new long[objects.size()];
        long charged = 0;
        for (int object : byAddress) {
            long start = Math.max(charged, memory.addressOf(object));
            charged = Math.max(
                    start,
                    memory.addressOf(object) + objects.get(object).bytes().length());
            shares[object] = overlap(segments, start, charged);
        }
        return shares;
    }

    private static long overlap(NavigableMap<Long, Slice> segments, long start, long end) {
        long bytes = 0;
        long first = Objects.requireNonNullElse(segments.floorKey(start), start);
        for (Map.Entry<Long, Slice> segment : segments.subMap(first, end).entrySet()) {
            long segmentEnd = segment.getKey() + segment.getValue().length();
            bytes += Math.max(0, Math.min(end, segmentEnd) - Math.max(start, segment.getKey()));
        }
        return bytes;
    }
}
