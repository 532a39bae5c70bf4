package dev.sinter.cli;

import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Trace;
import dev.sinter.runtime.trace.Tracer;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.TraceFormat;
import dev.sinter.x64.instrument.ProbeChoice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags with which {@code sinter run} watches a program. */
final class WatchFlags {
    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Record calls in FILE: of all functions, unless a flag for probes chooses.")
    @Nullable
    Path trace;

    @Option(
            names = "--trace-last",
            paramLabel = "N",
            description = "Keep only the last N events, and write them at a trap.")
    @Nullable
    Integer kept;

    @Option(names = "--counters", paramLabel = "FILE", description = "Write the counters of machine passes to FILE.")
    @Nullable
    Path counters;

    @Option(names = "--perf-map", description = "Name the functions for Linux's perf, in /tmp/perf-PID.map.")
    boolean writesPerfMap;

    /** Checks the flags, and adds the probes that a trace needs. */
    Settings complete(Settings settings, Path input) {
        if (kept != null && trace == null) {
            throw new InputException("--trace-last has nowhere to write", "add --trace=FILE");
        }
        if (kept != null && (kept < TraceFormat.FEWEST_KEPT || kept > TraceFormat.MOST_KEPT)) {
            throw new InputException(
                    "invalid value for --trace-last: '" + kept + "'",
                    "give a number of events from " + TraceFormat.FEWEST_KEPT + " to " + TraceFormat.MOST_KEPT);
        }
        if (counters != null) {
            Output.refuseToReplace(counters, "--counters", "the module", input);
        }
        if (trace == null) {
            return settings;
        }
        if (Output.collide(trace, Path.of("-"))) {
            throw new InputException("a trace cannot go to the program's own output", "give --trace a file");
        }
        Output.refuseToReplace(trace, "--trace", "the module", input);
        if (counters != null && Output.collide(trace, counters)) {
            throw new InputException("--trace and --counters both name " + trace, "give each a file of its own");
        }
        return settings.probes() != null ? settings : settings.with(ProbeChoice.ALL);
    }

    /** Returns the program's status. */
    int run(CompiledModule module, IntSupplier program, Console console) {
        if (writesPerfMap) {
            try {
                module.writePerfMap();
            } catch (UncheckedIOException failure) {
                throw new InputException(String.valueOf(failure.getMessage()), "remove that file");
            }
        }
        IntSupplier counted = () -> {
            int status = program.getAsInt();
            if (counters != null) {
                Output.writeText(counters, console, out -> printCounters(module, out));
            }
            return status;
        };
        return trace == null ? counted.getAsInt() : runTraced(trace, module, counted);
    }

    private static void printCounters(CompiledModule module, Consumer<CharSequence> out) {
        module.counters().forEach((name, values) -> {
            for (int i = 0; i < values.length; i++) {
                out.accept(Long.toUnsignedString(values[i]) + "\t" + Printable.of(name)
                        + (values.length > 1 ? "[" + i + "]" : "") + "\n");
            }
        });
    }

    private int runTraced(Path file, CompiledModule module, IntSupplier program) {
        // Once the trace is over this does nothing.
        Runtime.getRuntime().addShutdownHook(new Thread(Tracer::writeAll));
        try (Trace _ = kept == null ? Trace.start(file) : Trace.startFlightRecorder(file, kept)) {
            module.probes().setEnabled(true);
            return program.getAsInt();
        } catch (IOException cause) {
            throw Output.cannotWrite(file, cause);
        }
    }
}
