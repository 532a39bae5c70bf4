package dev.sinter.runtime.trace;

import dev.sinter.runtime.LimitException;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.TraceFormat;
import dev.sinter.x64.image.Instruments;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The trace that is being recorded, if any, and the numbers that the process's functions have in traces. */
public final class Tracer {
    private static final Object LOCK = new Object();

    /** The functions of each loaded image, by the number of its first. */
    private static final SortedMap<Integer, List<Instruments.Probed>> FUNCTIONS = new TreeMap<>();

    private static int nextNumber;
    private static volatile @Nullable Tracer current;

    private final TraceWriter file;

    /** How many events a flight recorder keeps, or 0. */
    private final int kept;

    private final List<Log> logs = new ArrayList<>();
    private int logsAtLastSweep;

    private Tracer(TraceWriter file, int kept) {
        this.file = file;
        this.kept = kept;
    }

    public static Tracer start(Path path, int kept) throws IOException {
        synchronized (LOCK) {
            if (current != null) {
                throw new IllegalStateException("a trace is being recorded already");
            }
            Tracer tracer = new Tracer(new TraceWriter(path), kept);
            FUNCTIONS.forEach(tracer.file::writeFunctions);
            current = tracer;
            return tracer;
        }
    }

    public void stop() throws IOException {
        synchronized (LOCK) {
            if (equals(current)) {
                current = null;
                for (Log log : logs) {
                    log.leave();
                    writeUnlessKept(log);
                }
                logs.clear();
                file.close();
            }
        }
    }

    /** Returns the number of the first. */
    public static int register(List<Instruments.Probed> functions) {
        synchronized (LOCK) {
            int first = nextNumber;
            if (functions.size() >= EventKind.MOST_SUBJECTS - first) {
                throw new LimitException("this process has loaded " + first + " functions with probes, which is all"
                        + " that a trace can tell apart\n  hint: compile modules once, or without probes");
            }
            nextNumber += Math.max(1, functions.size());
            FUNCTIONS.put(first, functions);
            Tracer tracer = current;
            if (tracer != null) {
                tracer.file.writeFunctions(first, functions);
            }
            return first;
        }
    }

    public static void unregister(int first) {
        synchronized (LOCK) {
            FUNCTIONS.remove(first);
        }
    }

    /** For the log's own thread. Returns whether a trace is under way. */
    static boolean makeRoom(Log log) {
        if (current == null) {
            return false;
        }
        synchronized (LOCK) {
            Tracer tracer = current;
            if (tracer != null && tracer.equals(log.tracer)) {
                tracer.writeUnlessKept(log);
                log.turn();
                return true;
            }
            return tracer != null && tracer.admit(log);
        }
    }

    private void writeUnlessKept(Log log) {
        if (kept == 0) {
            log.writeTo(file);
        }
    }

    /** Returns whether the log has joined. Threads that have ended are looked for whenever the list has doubled. */
    private boolean admit(Log log) {
        if (file.hasFailed()) {
            return false;
        }
        if (logs.size() >= 2 * logsAtLastSweep) {
            logs.removeIf(old -> {
                boolean hasEnded = !old.thread.isAlive();
                if (hasEnded) {
                    writeUnlessKept(old);
                }
                return hasEnded;
            });
            logsAtLastSweep = logs.size();
        }
        try {
            log.join(this, kept == 0 ? TraceFormat.BUFFERED_EVENTS : kept, kept == 0 ? 1 : 2);
        } catch (OutOfMemoryError exhausted) {
            file.fail(new IOException("no memory for a thread's events", exhausted));
            return false;
        }
        return logs.add(log);
    }

    /** Has a flight recorder write what it has kept. */
    public static void afterTrap() {
        Tracer tracer = current;
        if (tracer != null && tracer.kept > 0) {
            writeAll();
        }
    }

    /** Writes what every thread has, if a trace is under way. */
    public static void writeAll() {
        synchronized (LOCK) {
            Tracer tracer = current;
            if (tracer != null) {
                tracer.logs.forEach(log -> log.writeTo(tracer.file));
            }
        }
    }
}
