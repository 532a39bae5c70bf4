package dev.sinter.runtime.trace;

import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.abi.TraceFormat;
import dev.sinter.x64.image.Instruments;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trace's file. A failure must not disturb the program that is being traced, so it is kept until the end. A stream
 * serves rather than a channel, which an interrupt of any traced thread would close.
 */
final class TraceWriter {
    private static final int SLICE_BYTES = 1 << 18;

    private final OutputStream out;
    private @Nullable IOException failure;

    TraceWriter(Path path) throws IOException {
        out = new FileOutputStream(path.toFile());
        ByteBuffer header = allocate(TraceFormat.HEADER_BYTES)
                .put(TraceFormat.MAGIC.getBytes(StandardCharsets.US_ASCII))
                .putInt(TraceFormat.VERSION)
                .putInt(0);
        write(Clock.putBoth(header).array());
    }

    void writeFunctions(int first, List<Instruments.Probed> functions) {
        ByteArrayOutputStream entries = new ByteArrayOutputStream();
        for (Instruments.Probed function : functions) {
            entries.write(function.isImport() ? 1 : 0);
            entries.writeBytes(Printable.of(function.name()).getBytes(StandardCharsets.UTF_8));
            entries.write(0);
        }
        write(chunk(TraceFormat.FUNCTIONS, Integer.BYTES + entries.size())
                .putInt(first)
                .put(entries.toByteArray())
                .array());
    }

    void writeEvents(int thread, boolean followsGap, MemorySegment older, MemorySegment newer) {
        ByteBuffer header = allocate(TraceFormat.CHUNK_HEADER_BYTES + TraceFormat.EVENTS_HEADER_BYTES)
                .putInt(TraceFormat.EVENTS)
                .putInt(Math.toIntExact(TraceFormat.EVENTS_HEADER_BYTES + older.byteSize() + newer.byteSize()))
                .putInt(thread)
                .putInt(followsGap ? TraceFormat.AFTER_GAP : 0);
        write(Clock.putBoth(header).array());
        write(older);
        write(newer);
    }

    boolean hasFailed() {
        return failure != null;
    }

    void fail(IOException cause) {
        failure = cause;
    }

    void close() throws IOException {
        write(chunk(TraceFormat.END, 0).array());
        out.close();
        if (failure != null) {
            throw failure;
        }
    }

    private static ByteBuffer chunk(int kind, int bytes) {
        return allocate(TraceFormat.CHUNK_HEADER_BYTES + bytes).putInt(kind).putInt(bytes);
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A flight recorder's events may be more than the heap has room for. */
    private void write(MemorySegment events) {
        for (long start = 0; start < events.byteSize(); start += SLICE_BYTES) {
            write(events.asSlice(start, Math.min(SLICE_BYTES, events.byteSize() - start))
                    .toArray(ValueLayout.JAVA_BYTE));
        }
    }

    private void write(byte[] bytes) {
        try {
            if (failure == null) {
                out.write(bytes);
            }
        } catch (IOException cause) {
            failure = cause;
        }
    }
}
