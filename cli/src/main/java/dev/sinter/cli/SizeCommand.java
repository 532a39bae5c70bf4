package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.driver.Stages;
import dev.sinter.link.Linker;
import dev.sinter.link.SizeReport;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter size}. */
@Command(
        name = "size",
        description = "Show what each function, piece of data and input file costs, and why it is there.",
        customSynopsis = {"sinter size [OPTION]... MODULE", "       sinter size [OPTION]... --link ARGUMENT..."},
        sortOptions = false)
final class SizeCommand implements Commands.Action {
    @Parameters(
            paramLabel = "MODULE",
            arity = "0..1",
            description = "A module in the binary format, or a saved program.")
    @Nullable
    Path input;

    @Option(names = "--top", paramLabel = "N", description = "List N rows in each table (default: ${DEFAULT-VALUE}).")
    int limit = 20;

    @Option(names = "--by-retained", description = "Order the rows by the bytes that they retain.")
    boolean byRetained;

    @Option(names = "--why", paramLabel = "SYMBOL", description = "Print the chain of references that keeps SYMBOL.")
    List<String> wanted = new ArrayList<>();

    @Option(
            names = "--json",
            paramLabel = "FILE",
            description = "Write all figures to FILE, or with - to standard output.")
    @Nullable
    Path json;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Write a treemap to FILE, as one page that works offline.")
    @Nullable
    Path html;

    @Option(
            names = "--link",
            paramLabel = "ARGUMENT",
            parameterConsumer = Remainder.class,
            description = "Measure what 'sinter link' would write, given all the remaining arguments.")
    @Nullable
    List<String> linkArguments;

    @Override
    public int run(Console console) {
        if (limit < 0) {
            throw new InputException("invalid value for --top: '" + limit + "'", "give a number of rows");
        }
        refuseModuleAsOutput("--json", json);
        refuseModuleAsOutput("--html", html);
        SizeReport report = measure(console);
        List<String> chains = wanted.stream().map(report::why).toList();
        if (json != null) {
            Output.write(json, report.json().getBytes(StandardCharsets.UTF_8), console);
        }
        if (html != null) {
            Output.write(html, report.html().getBytes(StandardCharsets.UTF_8), console);
        }
        boolean wantsTables = chains.isEmpty() && json == null && html == null;
        console.print(wantsTables ? report.tables(limit, byRetained) : String.join("\n", chains));
        return Main.SUCCESS;
    }

    /** One who takes these options for switches would lose a module. */
    private static void refuseModuleAsOutput(String option, @Nullable Path file) {
        if (file != null && file.toString().endsWith(".wasm")) {
            throw new InputException(
                    option + " would write over " + file, "give it a file of its own, or - for standard output");
        }
    }

    private SizeReport measure(Console console) {
        if (input != null && linkArguments == null) {
            Source file = Job.read(input);
            return ProgramFile.isOne(file.bytes())
                    ? measureLink(List.of(input.toAbsolutePath().toString()), console)
                    : SizeReport.of(file, new Job(new OptimiserFlags("0").settings(), console).load(file));
        }
        if (input != null || linkArguments == null) {
            throw new InputException(
                    input == null ? "nothing to measure" : "--link takes the place of a module",
                    "give one module, or --link and then a link's arguments");
        }
        return measureLink(linkArguments, console);
    }

    private static SizeReport measureLink(List<String> arguments, Console console) {
        LinkOptions options = LinkArguments.parse(arguments);
        Job job = new Job(options.optimisation(), console.withoutStandardOutput());
        Linker linker = job.linker(options);
        return linker.measure(job.complete(job.merge(linker), Stages.NONE));
    }
}
