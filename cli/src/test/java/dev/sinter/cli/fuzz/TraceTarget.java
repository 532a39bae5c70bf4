package dev.sinter.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.cli.Workspace;
import dev.sinter.trace.Export;
import dev.sinter.trace.Profile;
import dev.sinter.trace.TraceFile;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.TraceFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A trace, through the report and every export. */
final class TraceTarget implements Target {
    private static final int MAIN = 0;
    private static final int PARSE = 1;
    private static final int READ = 2;

    @Override
    public List<byte[]> seeds(Workspace here) {
        int[] recursion = {
            EventKind.CALL_IN.word(0),
            EventKind.ENTRY.word(MAIN),
            EventKind.ENTRY.word(PARSE),
            EventKind.ENTRY.word(PARSE),
            EventKind.ENTRY.word(READ),
            EventKind.EXIT.word(READ),
            EventKind.CUSTOM.word(5),
            EventKind.UNWIND.word(PARSE),
            EventKind.TAIL_CALL.word(PARSE)
        };
        int[] trap = {EventKind.ENTRY.word(PARSE), EventKind.TRAP.word(14), EventKind.CALL_OVER.word(0)};
        return List.of(trace(0, recursion, trap), trace(TraceFormat.AFTER_GAP, trap, recursion, trap));
    }

    /** Two threads take turns, with a chunk for each list of words. */
    private static byte[] trace(int flags, int[]... chunks) {
        ByteWriter out = new ByteWriter();
        out.bytes(Slice.of(TraceFormat.MAGIC.getBytes(UTF_8)));
        out.fixed32(TraceFormat.VERSION);
        out.fixed32(0);
        out.fixed64(1);
        out.fixed64(1);
        addChunk(out, TraceFormat.FUNCTIONS, "\0\0\0\0\0main\0\0parse\0\1env.read\0".getBytes(UTF_8));
        for (int chunk = 0; chunk < chunks.length; chunk++) {
            addChunk(out, TraceFormat.EVENTS, events(chunk % 2, flags, 10_000L * (chunk + 1), chunks[chunk]));
        }
        addChunk(out, TraceFormat.END, new byte[0]);
        return out.toArray();
    }

    private static void addChunk(ByteWriter out, int kind, byte[] content) {
        out.fixed32(kind);
        out.fixed32(content.length);
        out.bytes(Slice.of(content));
    }

    private static byte[] events(int thread, int flags, long lastTicks, int[] words) {
        ByteWriter out = new ByteWriter();
        out.fixed32(thread);
        out.fixed32(flags);
        out.fixed64(lastTicks);
        out.fixed64(lastTicks / 2);
        for (int i = 0; i < words.length; i++) {
            out.fixed64(lastTicks - 700L * (words.length - i));
            out.fixed32(words[i]);
            int subject = words[i] >>> EventKind.BITS;
            if (words[i] == EventKind.CUSTOM.word(subject) || words[i] == EventKind.TRAP.word(subject)) {
                out.bytes(Slice.of(Arrays.copyOf("<out of bounds>".getBytes(UTF_8), EventKind.padded(subject))));
            }
        }
        return out.toArray();
    }

    /** A trace may be larger than memory, and so is only ever read from a file. */
    @Override
    public void consume(byte[] input) throws IOException {
        Path file = Files.write(Files.createTempFile("sinter-fuzz", ".trace"), input);
        try (TraceFile trace = TraceFile.open(file)) {
            Profile.Order[] orders = Profile.Order.values();
            Profile.of(trace).tables(orders[input.length % orders.length], 2);
            for (Export export : Export.values()) {
                export.write(trace, _ -> {});
            }
        } finally {
            Files.delete(file);
        }
    }
}
