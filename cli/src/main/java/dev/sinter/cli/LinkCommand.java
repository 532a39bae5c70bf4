package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.driver.Stages;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Reproduction;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.reproduce.Reproducer;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
        Reproduction reproduction = options.reports().reproduction();
        if (reproduction != null) {
            Output.write(reproduction.archive(), Reproducer.archive(reproduction, options, Version.line()), console);
        }
        Job job = new Job(options.optimisation(), console);
        Path output = options.output().path();
        Output.checkSourceMap(options.output().sourceMaps(), output, namedFiles(options));
        Linker linker = job.linker(options);
        boolean isObject = options.output().product() == LinkOptions.Product.OBJECT;
        byte[] content = isObject ? linker.combine() : takeSteps(job, linker, options, console);
        Map<Path, byte[]> files = new LinkedHashMap<>();
        for (Linker.OutputFile report : linker.reports()) {
            files.put(report.path(), report.content());
        }
        files.put(output, content);
        Output.writeTogether(files, isObject || options.steps().savesProgram() ? null : output, console);
        job.endPhase("write");
        job.report("");
    }

    /** Returns the module, or the saved program. */
    private static byte[] takeSteps(Job job, Linker linker, LinkOptions options, Console console) {
        Stages stages =
                Temporaries.beside(options.output().path(), options.steps().keepsStages(), console);
        MergedProgram merged = job.merge(linker);
        if (!linker.isResumed()) {
            stages.keep("merged", merged);
        }
        return options.steps().savesProgram() ? ProgramFile.write(merged) : linker.finish(job.complete(merged, stages));
    }

    private static List<Path> namedFiles(LinkOptions options) {
        List<Path> paths = new ArrayList<>();
        for (LinkOptions.Input input : options.inputs().files()) {
            if (!input.isLibrary()) {
                paths.add(UserFiles.path(input.name()));
            }
        }
        return paths;
    }
}
