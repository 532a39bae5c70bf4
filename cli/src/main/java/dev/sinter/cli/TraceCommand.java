package dev.sinter.cli;

import dev.sinter.link.options.UserFiles;
import dev.sinter.trace.Export;
import dev.sinter.trace.Profile;
import dev.sinter.trace.TraceFile;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter trace}. */
@Command(
        name = "trace",
        description = "Report on a trace of a program's calls, or export it.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {TraceCommand.Report.class, TraceCommand.Convert.class})
final class TraceCommand {
    private static final String TRACE = "A file from 'sinter run --trace' or SINTER_TRACE.";

    @Command(
            name = "report",
            description = "Print the calls, times and percentiles of each function.",
            sortOptions = false)
    static final class Report implements Commands.Action {
        @Parameters(paramLabel = "TRACE", description = TRACE)
        Path input = Path.of("");

        @Option(
                names = "--top",
                paramLabel = "N",
                description = "List N rows in each table, or with 0 all (default: ${DEFAULT-VALUE}).")
        int limit = 40;

        @Option(
                names = "--sort",
                paramLabel = "KEY",
                description = "Order them by self (the default), total, calls or name.")
        String order = "self";

        @Override
        public int run(Console console) {
            if (limit < 0) {
                throw new InputException("invalid value for --top: '" + limit + "'", "give a number of rows");
            }
            Profile.Order key = choose("--sort", order, Profile.Order.values());
            try (TraceFile trace = TraceFile.open(input)) {
                console.print(Profile.of(trace).tables(key, limit == 0 ? Integer.MAX_VALUE : limit));
                return Main.SUCCESS;
            } catch (IOException cause) {
                throw UserFiles.cannotRead(input, cause);
            }
        }
    }

    @Command(
            name = "export",
            description = "Write Chrome's trace JSON, folded stacks, a flame graph or a list of events.",
            sortOptions = false)
    static final class Convert implements Commands.Action {
        @Parameters(paramLabel = "TRACE", description = TRACE)
        Path input = Path.of("");

        @Option(
                names = {"-o", "--output"},
                paramLabel = "FILE",
                description = "Write to FILE, not to standard output.")
        Path output = Path.of("-");

        @Option(
                names = "--format",
                paramLabel = "FORMAT",
                description =
                        "Write chrome, folded, html or text (default: as FILE ends in .json, .folded, .html or .txt).")
        @Nullable
        String format;

        @Override
        public int run(Console console) {
            Export export = format != null ? choose("--format", format, Export.values()) : byExtension();
            Output.refuseToReplace(output, "-o", "the trace", input);
            try (TraceFile trace = TraceFile.open(input)) {
                Output.writeText(output, console, out -> {
                    try {
                        export.write(trace, out);
                    } catch (IOException cause) {
                        throw UserFiles.cannotRead(input, cause);
                    }
                });
                if (!trace.isWhole()) {
                    console.warn(input + " was cut short; calls that were open end with their thread's last event");
                }
                return Main.SUCCESS;
            } catch (IOException cause) {
                throw UserFiles.cannotRead(input, cause);
            }
        }

        private Export byExtension() {
            return Stream.of(Export.values())
                    .filter(export -> export.suits(output))
                    .findFirst()
                    .orElseThrow(() -> new InputException(
                            "no format given",
                            "give --format chrome, folded, html or text; or -o with a name that ends in .json,"
                                    + " .folded, .html or .txt"));
        }
    }

    private static <E extends Enum<E>> E choose(String option, String word, E[] choices) {
        List<String> words = Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!words.contains(word)) {
            throw new InputException(
                    "invalid value for " + option + ": '" + word + "'", "give one of " + String.join(", ", words));
        }
        return choices[words.indexOf(word)];
    }
}
