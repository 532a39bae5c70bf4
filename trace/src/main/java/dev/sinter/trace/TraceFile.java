package dev.sinter.trace;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.TraceFormat;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A trace on disk. Whatever ends early, a chunk or an event, ends the trace there. */
public final class TraceFile implements Closeable {
    private static final byte[] MAGIC = TraceFormat.MAGIC.getBytes(StandardCharsets.US_ASCII);
    private static final EventKind[] KINDS = EventKind.values();
    private static final int WINDOW_BYTES = 1 << 20;

    /** Any chunk whose header is there, with as much of the rest as is. */
    private record Chunk(int kind, long start, long end) {}

    private final Path path;
    private final FileChannel channel;
    private final long size;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;

    private long firstTicks;
    private double nanosecondsPerTick = 1;
    private boolean isWhole;

    private TraceFile(Path path, FileChannel channel) throws IOException {
        this.path = path;
        this.channel = channel;
        this.size = channel.size();
    }

    public static TraceFile open(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path)) {
            throw new InputException(path + " is a pipe or a device, and a trace is read twice", "save it to a file");
        }
        TraceFile trace = new TraceFile(path, FileChannel.open(path));
        try {
            trace.survey();
            return trace;
        } catch (IOException | RuntimeException failure) {
            trace.close();
            throw failure;
        }
    }

    String name() {
        return String.valueOf(path.getFileName());
    }

    /** Whether its writer came to the end. */
    public boolean isWhole() {
        return isWhole;
    }

    /** Checks the header, and takes the counter's rate from the longest stretch that both clocks have measured. */
    private void survey() throws IOException {
        byte[] magic = new byte[(int) Math.min(size, MAGIC.length)];
        at(0, magic.length).get(magic);
        if (size == 0 || !Arrays.equals(magic, 0, magic.length, MAGIC, 0, magic.length)) {
            throw new InputException(
                    path + (size == 0 ? " is empty" : " is not a trace"),
                    "record one with 'sinter run --trace=FILE', or with SINTER_TRACE=FILE and 'sinter compile --probes'");
        }
        if (size < TraceFormat.HEADER_BYTES) {
            return;
        }
        ByteBuffer header = at(MAGIC.length, TraceFormat.HEADER_BYTES - MAGIC.length);
        int version = header.getInt();
        if (version != TraceFormat.VERSION) {
            throw new InputException(
                    path + " is a trace of version " + Integer.toUnsignedString(version)
                            + ", and this Sinter reads version " + TraceFormat.VERSION,
                    "use the Sinter that compiled the program, or a later one");
        }
        header.getInt();
        firstTicks = header.getLong();
        long firstNanoseconds = header.getLong();
        for (Chunk chunk = chunkAt(TraceFormat.HEADER_BYTES); chunk != null; chunk = chunkAt(chunk.end)) {
            isWhole = chunk.kind == TraceFormat.END;
            if (chunk.kind == TraceFormat.EVENTS && chunk.end - chunk.start >= TraceFormat.EVENTS_HEADER_BYTES) {
                ByteBuffer clocks = at(chunk.start + 2L * Integer.BYTES, 2 * Long.BYTES);
                long ticks = clocks.getLong() - firstTicks;
                long nanoseconds = clocks.getLong() - firstNanoseconds;
                nanosecondsPerTick = ticks > 0 && nanoseconds > 0 ? (double) nanoseconds / ticks : nanosecondsPerTick;
            }
        }
    }

    /** Null at the end. A crash can leave zeros there. */
    private @Nullable Chunk chunkAt(long offset) throws IOException {
        long start = offset + TraceFormat.CHUNK_HEADER_BYTES;
        if (start > size) {
            return null;
        }
        ByteBuffer header = at(offset, TraceFormat.CHUNK_HEADER_BYTES);
        int kind = header.getInt();
        long end = Math.min(size, start + Integer.toUnsignedLong(header.getInt()));
        return kind == 0 ? null : new Chunk(kind, start, end);
    }

    /** A buffer at that offset, with so many bytes left at least. */
    private ByteBuffer at(long offset, int bytes) throws IOException {
        if (offset < windowStart || offset + bytes > windowStart + window.limit()) {
            int capacity = Math.max(bytes, (int) Math.min(size, WINDOW_BYTES));
            window = window.capacity() < capacity ? ByteBuffer.allocate(capacity) : window.clear();
            windowStart = offset;
            while (window.position() < bytes) {
                if (channel.read(window, offset + window.position()) < 0) {
                    throw new IOException("it shrank while it was being read");
                }
            }
            window.flip().order(ByteOrder.LITTLE_ENDIAN);
        }
        return window.position((int) (offset - windowStart));
    }

    void read(EventListener listener) throws IOException {
        Reading reading = new Reading(listener);
        for (Chunk chunk = chunkAt(TraceFormat.HEADER_BYTES); chunk != null; chunk = chunkAt(chunk.end)) {
            if (chunk.kind == TraceFormat.FUNCTIONS && chunk.end - chunk.start >= Integer.BYTES) {
                reading.readFunctions(chunk);
            } else if (chunk.kind == TraceFormat.EVENTS && chunk.end - chunk.start >= TraceFormat.EVENTS_HEADER_BYTES) {
                reading.readEvents(chunk);
            }
        }
    }

    /** One pass over the chunks. */
    private final class Reading {
        private final EventListener listener;
        private final Int2ObjectMap<Subject> functions = new Int2ObjectOpenHashMap<>();
        private int functionCount;

        /** A thread that moves to another processor may find its counter a little behind. */
        private final Int2LongMap latestTimes = new Int2LongOpenHashMap();

        Reading(EventListener listener) {
            this.listener = listener;
        }

        void readFunctions(Chunk chunk) throws IOException {
            if (chunk.end - chunk.start > InputLimits.TRACE_NAME_BYTES) {
                throw damaged(
                        chunk.start,
                        InputLimits.excess("bytes of names", chunk.end - chunk.start, InputLimits.TRACE_NAME_BYTES));
            }
            ByteBuffer in = at(chunk.start, (int) (chunk.end - chunk.start));
            int end = in.position() + (int) (chunk.end - chunk.start);
            int number = in.getInt();
            for (int entry = in.position(), next = entry + 1; next < end; next++) {
                if (in.get(next) == 0) {
                    String name = StandardCharsets.UTF_8
                            .decode(in.slice(entry + 1, next - entry - 1))
                            .toString();
                    functions.put(number++, new Subject(functionCount++, Printable.of(name), in.get(entry) == 1));
                    entry = ++next;
                }
            }
        }

        void readEvents(Chunk chunk) throws IOException {
            ByteBuffer header = at(chunk.start, TraceFormat.EVENTS_HEADER_BYTES);
            int thread = header.getInt();
            if ((header.getInt() & TraceFormat.AFTER_GAP) != 0) {
                listener.skipped(thread);
            }
            long time = latestTimes.get(thread);
            long offset = chunk.start + TraceFormat.EVENTS_HEADER_BYTES;
            while (offset + EventKind.BYTES <= chunk.end) {
                ByteBuffer event = at(offset, EventKind.BYTES);
                long ticks = event.getLong();
                if (ticks == 0) {
                    // A crash has left zeros in place of the rest.
                    break;
                }
                time = Math.max(time, (long) ((ticks - firstTicks) * nanosecondsPerTick));
                offset = readEvent(thread, time, event.getInt(), offset, chunk.end);
            }
            latestTimes.put(thread, time);
        }

        /** Returns the offset of the next. */
        private long readEvent(int thread, long time, int word, long offset, long end) throws IOException {
            int ordinal = word & (1 << EventKind.BITS) - 1;
            int subject = word >>> EventKind.BITS;
            long next = offset + EventKind.BYTES;
            if (KINDS[ordinal].isOfFunction()) {
                Subject function = functions.get(subject);
                if (function == null) {
                    throw damaged(offset, "an event is of function " + subject + ", which has no name before it");
                }
                listener.crossed(thread, time, KINDS[ordinal], function);
                return next;
            }
            if (subject > EventKind.MOST_TEXT_BYTES) {
                throw damaged(offset, "an event's text is too long");
            }
            byte[] text = new byte[(int) Math.min(subject, end - next)];
            at(next, text.length).get(text);
            listener.happened(thread, time, KINDS[ordinal], new String(text, StandardCharsets.UTF_8));
            return next + EventKind.padded(subject);
        }
    }

    private InputException damaged(long offset, String cause) {
        return new InputException(
                path + " is damaged at offset 0x" + Long.toHexString(offset) + ": " + cause,
                "record it again, into a file that no other process writes; 'head -c " + offset
                        + "' keeps the part before");
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
