package dev.sinter.cli;

import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import java.util.List;

/** {@code sinter link}. */
final class LinkCommand {
    private LinkCommand() {}

    static void run(List<String> arguments, Console console) {
        LinkOptions options = LinkArguments.parse(arguments);
        switch (options.action()) {
            case PRINT_HELP -> console.print(LinkArguments.help());
            case PRINT_VERSION -> console.print(Version.line());
            case PRINT_VERSION_AND_LINK -> {
                console.print(Version.line());
                link(options, console);
            }
            case LINK -> link(options, console);
        }
    }

    private static void link(LinkOptions options, Console console) {
        Job job = new Job(options.optimisation(), console);
        Linker.Result result = Linker.link(options, job::optimise, console);
        job.endPhases(result.timings());
        for (Linker.OutputFile report : result.reports()) {
            Output.write(report.path(), report.content(), console);
        }
        Output.writeExecutable(result.module().path(), result.module().content(), console);
        job.endPhase("write");
        job.report("");
    }
}
