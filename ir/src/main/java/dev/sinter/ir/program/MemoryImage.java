package dev.sinter.ir.program;

import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first content of a memory that starts as zeros, and the fewest bytes of segments that give it. */
public final class MemoryImage {
    /** Engines accept 100,000 segments. Each also costs time at instantiation, so splitting stops well before that. */
    private static final int MAX_SEGMENTS = 10_000;

    /** A segment's header less its address: the flags, the constant's opcode, {@code end}, and a short length. */
    private static final int HEADER_SIZE = 4;

    private static final int LONGEST_HEADER = HEADER_SIZE + 10;

    /** Bytes at an address, named after the part that they start in. */
    private record Run(long address, Slice bytes, @Nullable String name) {
        long end() {
            return address + bytes.length();
        }
    }

    /** Parts that touch or nearly do, and the content that they make together. */
    private record Cluster(List<Run> parts, long address, byte[] bytes) {}

    private final List<Run> parts = new ArrayList<>();

    /** Puts bytes over whatever was there. */
    public void write(long address, Slice bytes, @Nullable String name) {
        if (bytes.length() > 0) {
            parts.add(new Run(address, bytes, name));
        }
    }

    /** The content by rising address, without each stretch of zeros that is longer than a segment's header. */
    private List<Run> runs() {
        List<Cluster> clusters = clusters();
        List<Run> runs = split(clusters, 0);
        for (long shortestGap = 2 * LONGEST_HEADER;
                runs.size() > Math.max(MAX_SEGMENTS, parts.size());
                shortestGap *= 2) {
            runs = split(clusters, shortestGap);
        }
        return runs;
    }

    private List<Cluster> clusters() {
        int[] order = Renumbering.identity(parts.size());
        IntArrays.mergeSort(
                order,
                (one, other) ->
                        Long.compare(parts.get(one).address(), parts.get(other).address()));
        List<Cluster> clusters = new ArrayList<>();
        for (int first = 0, next; first < order.length; first = next) {
            List<Run> members = new ArrayList<>();
            long start = parts.get(order[first]).address();
            long end = start;
            for (next = first;
                    next < order.length && parts.get(order[next]).address() - end <= LONGEST_HEADER;
                    next++) {
                members.add(parts.get(order[next]));
                end = Math.max(end, members.getLast().end());
            }
            byte[] bytes = new byte[Math.toIntExact(end - start)];
            IntArrays.quickSort(order, first, next);
            for (int i = first; i < next; i++) {
                Run part = parts.get(order[i]);
                Slice slice = part.bytes();
                System.arraycopy(
                        slice.source().bytes(), slice.start(), bytes, (int) (part.address() - start), slice.length());
            }
            clusters.add(new Cluster(members, start, bytes));
        }
        return clusters;
    }

    private static List<Run> split(List<Cluster> clusters, long shortestGap) {
        List<Run> runs = new ArrayList<>();
        for (Cluster cluster : clusters) {
            byte[] bytes = cluster.bytes();
            Source source = Source.generated(bytes);
            int part = 0;
            int start = skipZeros(bytes, 0);
            while (start < bytes.length) {
                long address = cluster.address() + start;
                long longestKept = Math.max(shortestGap, HEADER_SIZE + ByteWriter.signedSize(address));
                int end = start;
                int resume = start;
                while (resume < bytes.length && resume - end <= longestKept) {
                    end = resume + 1;
                    resume = skipZeros(bytes, end);
                }
                while (cluster.parts().get(part).end() <= address) {
                    part++;
                }
                runs.add(new Run(
                        address,
                        new Slice(source, start, end),
                        cluster.parts().get(part).name()));
                start = resume;
            }
        }
        return runs;
    }

    private static int skipZeros(byte[] bytes, int from) {
        int at = from;
        while (at < bytes.length && bytes[at] == 0) {
            at++;
        }
        return at;
    }

    /** Adds the segments to a program, for the memory at this index. Parts that are split are named once. */
    public void addSegments(Program program, int memory) {
        String previous = null;
        for (Run run : runs()) {
            if (run.name() != null && !run.name().equals(previous)) {
                previous = run.name();
                program.names(NameSection.Space.DATA_SEGMENT).put(program.dataSegmentCount(), previous);
            }
            boolean is64 = program.memoryType(memory).limits().is64();
            program.dataSegments()
                    .add(new DataSegment(SegmentMode.Active.at(memory, run.address(), is64), run.bytes()));
        }
    }
}
