package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.driver.Stages;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import java.nio.file.Path;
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
        Path output = options.output().path();
        Stages stages = Temporaries.beside(output, options.steps().keepsStages(), console);
        Linker linker = job.linker(options);
        MergedProgram merged = job.merge(linker);
        if (!linker.isResumed()) {
            stages.keep("merged", merged);
        }
        boolean savesProgram = options.steps().savesProgram();
        byte[] content = savesProgram ? ProgramFile.write(merged) : linker.finish(job.complete(merged, stages));
        for (Linker.OutputFile report : linker.reports()) {
            Output.write(report.path(), report.content(), console);
        }
        if (savesProgram) {
            Output.write(output, content, console);
        } else {
            Output.writeExecutable(output, content, console);
        }
        job.endPhase("write");
        job.report("");
    }
}
