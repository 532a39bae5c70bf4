package dev.sinter.cli;

import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The optimiser's flags, spelled as {@code link} spells them. */
final class OptimiserFlags {
    private final String defaultLevel;

    @Option(
            names = "-O",
            paramLabel = "LEVEL",
            description = "Optimise at level 0, 1, 2, 3, s or z, as in -Oz (default: 2, but 0 for print).")
    @Nullable
    String givenLevel;

    @Option(names = "--threads", paramLabel = "N", description = "Work on N threads (default: all processors).")
    @Nullable
    Integer threads;

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "Apply the rules in FILE as well as the standard ones.")
    List<Path> rules = new ArrayList<>();

    @Option(names = "--time-passes", description = "Print the time that each phase and pass takes, and the statistics.")
    boolean timePasses;

    @Option(names = "--stats", description = "Print what the optimiser did.")
    boolean statistics;

    @Option(names = "--print-after", paramLabel = "PASS", split = ",", description = "Print each function after PASS.")
    List<String> printAfter = new ArrayList<>();

    @Option(names = "--skip-pass", paramLabel = "PASS", split = ",", description = "Leave PASS out.")
    List<String> skipPasses = new ArrayList<>();

    @Option(names = "--verify-ir", description = "Verify each function after each pass.")
    boolean verifyIr;

    @Mixin
    PluginFlags plugins = new PluginFlags();

    OptimiserFlags(String defaultLevel) {
        this.defaultLevel = defaultLevel;
    }

    private String level() {
        return Objects.requireNonNullElse(givenLevel, defaultLevel);
    }

    LinkOptions.Optimisation settings() {
        List<String> levels = LinkOptions.Optimisation.LEVELS;
        if (!levels.contains(level())) {
            throw new InputException(
                    "invalid value for -O: '" + level() + "'", "give one of " + String.join(", ", levels));
        }
        if (threads != null) {
            checkThreads(threads);
        }
        return new LinkOptions.Optimisation(
                level().charAt(0),
                givenLevel != null,
                threads == null ? 0 : threads,
                rules,
                timePasses,
                printAfter,
                skipPasses,
                verifyIr,
                statistics,
                plugins.choices(),
                plugins.path);
    }

    /** These flags as the beginning of a link's arguments. */
    List<String> asLinkArguments() {
        List<String> arguments = new ArrayList<>(List.of("-O" + level()));
        rules.forEach(file -> arguments.add("--rules=" + file));
        printAfter.forEach(pass -> arguments.add("--print-after=" + pass));
        skipPasses.forEach(pass -> arguments.add("--skip-pass=" + pass));
        arguments.addAll(threads == null ? List.of() : List.of("--threads=" + threads));
        arguments.addAll(timePasses ? List.of("--time-passes") : List.of());
        arguments.addAll(statistics ? List.of("--stats") : List.of());
        arguments.addAll(verifyIr ? List.of("--verify-ir") : List.of());
        arguments.addAll(plugins.asLinkArguments());
        return arguments;
    }

    static void checkThreads(int threads) {
        if (threads < 1 || threads > LinkOptions.Optimisation.MAX_THREADS) {
            throw new InputException(
                    "invalid value for --threads: '" + threads + "'",
                    "give a number from 1 to " + LinkOptions.Optimisation.MAX_THREADS);
        }
    }
}
