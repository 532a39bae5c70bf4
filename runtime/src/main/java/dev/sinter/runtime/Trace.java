package dev.sinter.runtime;

import dev.sinter.runtime.trace.Tracer;
import dev.sinter.x64.abi.TraceFormat;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A recording of the events of all {@link Probes} in the process that are switched on. There is one at a time. {@code
 * sinter trace} reads its file.
 *
 * {@snippet :
 * try (Trace trace = Trace.start(Path.of("app.trace"))) {
 *     module.probes().setEnabled(true);
 *     instance.function("work").call();
 * }
 * }
 */
public final class Trace implements Closeable {
    private final Tracer tracer;

    private Trace(Tracer tracer) {
        this.tracer = tracer;
    }

    /**
     * Records every event.
     *
     * @throws IllegalStateException if another trace is being recorded
     */
    public static Trace start(Path file) throws IOException {
        return new Trace(Tracer.start(file, 0));
    }

    /**
     * Keeps each thread's last events, and writes them only at a trap: at least so many, and at most twice that. A text
     * counts as one more event for each 12 bytes.
     *
     * @param events from 100 to 16,777,216
     */
    public static Trace startFlightRecorder(Path file, int events) throws IOException {
        if (events < TraceFormat.FEWEST_KEPT || events > TraceFormat.MOST_KEPT) {
            throw new IllegalArgumentException("a flight recorder keeps from " + TraceFormat.FEWEST_KEPT + " to "
                    + TraceFormat.MOST_KEPT + " events, not " + events);
        }
        return new Trace(Tracer.start(file, events));
    }

    /**
     * Completes the file. Code may go on running. Closing it again does nothing.
     *
     * @throws IOException if any write failed; the trace then ends there
     */
    @Override
    public void close() throws IOException {
        tracer.stop();
    }
}
