package dev.sinter.cli;

import dev.sinter.runtime.Caps;
import dev.sinter.wasm.io.InputException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that cap what a running module may use. */
final class CapFlags {
    private static final String SUFFIXES = "KMG";
    private static final long MAX_STACK_BYTES = 1L << 40;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            description = "Let the memories grow to SIZE bytes together, as in 64M.")
    @Nullable
    String memory;

    @Option(names = "--max-stack", paramLabel = "SIZE", description = "Give calls a stack of SIZE bytes (default: 8M).")
    @Nullable
    String stack;

    @Option(
            names = "--max-time",
            paramLabel = "SECONDS",
            description = "Trap once the program has run for SECONDS, as in 0.5.")
    @Nullable
    Double seconds;

    Caps caps() {
        Caps caps = Caps.DEFAULT;
        if (memory != null) {
            caps = caps.withMemoryBytes(bytes("--max-memory", memory, Long.MAX_VALUE));
        }
        if (stack != null) {
            caps = caps.withStackBytes(bytes("--max-stack", stack, MAX_STACK_BYTES));
        }
        if (seconds != null) {
            if (seconds.isNaN() || seconds <= 0) {
                throw new InputException(
                        "invalid value for --max-time: '" + seconds + "'", "give a positive number of seconds");
            }
            caps = caps.withTime(Duration.ofNanos((long) Math.ceil(seconds * 1e9)));
        }
        return caps;
    }

    private static long bytes(String flag, String size, long most) {
        int shift =
                size.isEmpty() ? 0 : 10 * (1 + SUFFIXES.indexOf(Character.toUpperCase(size.charAt(size.length() - 1))));
        long count;
        try {
            count = Long.parseLong(shift == 0 ? size : size.substring(0, size.length() - 1));
        } catch (NumberFormatException _) {
            count = 0;
        }
        if (count <= 0 || count > most >> shift) {
            throw new InputException(
                    "invalid value for " + flag + ": '" + size + "'",
                    "give a positive number of bytes, or of K, M or G, up to " + (most >> 30) + "G");
        }
        return count << shift;
    }
}
