package dev.sinter.cli;

import dev.sinter.wasm.io.InputException;
import dev.sinter.x64.instrument.ProbeChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose which functions get probes. */
final class ProbeFlags {
    @Option(names = "--probes", description = "Put sleds at the entries and exits of functions, to trace them by.")
    boolean isWanted;

    @Option(
            names = "--probe-threshold",
            paramLabel = "BYTES",
            description = "Give probes to functions of this size and more (default: " + ProbeChoice.TINY_BYTES
                    + ", and to smaller ones that loop or call themselves).")
    @Nullable
    Integer threshold;

    @Option(
            names = "--probe-only",
            paramLabel = "PATTERN",
            description = "Give probes to the functions that match, as in 'sqlite3_*', whatever their size.")
    List<String> only = new ArrayList<>();

    @Option(names = "--probe-except", paramLabel = "PATTERN", description = "Give none to the functions that match.")
    List<String> except = new ArrayList<>();

    /** Any of the flags asks for probes. Null if none does. */
    @Nullable
    ProbeChoice choice() {
        if (threshold != null && threshold < 0) {
            throw new InputException(
                    "invalid value for --probe-threshold: '" + threshold + "'", "give a number of bytes");
        }
        if (!isWanted && threshold == null && only.isEmpty() && except.isEmpty()) {
            return null;
        }
        return new ProbeChoice(Objects.requireNonNullElse(threshold, ProbeChoice.UNLESS_TRIVIAL), only, except);
    }
}
