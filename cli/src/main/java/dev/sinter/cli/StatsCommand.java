package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.driver.Stages;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter rules stats}. */
@Command(
        name = "stats",
        description = "Optimise modules or a link, write nothing, and print how often each rule fired.",
        customSynopsis = {
            "sinter rules stats [OPTION]... MODULE...",
            "       sinter rules stats [OPTION]... --link ARGUMENT..."
        },
        sortOptions = false)
final class StatsCommand implements Commands.Action {
    @Parameters(paramLabel = "MODULE", description = "A module in the binary format.")
    List<Path> inputs = new ArrayList<>();

    @Option(
            names = "--link",
            paramLabel = "ARGUMENT",
            parameterConsumer = Remainder.class,
            description = "Link instead. All that follows is for 'sinter link', and overrides what came before.")
    List<String> link = List.of();

    @Mixin
    OptimiserFlags flags = new OptimiserFlags("2");

    @Override
    public int run(Console console) {
        if (inputs.isEmpty() == link.isEmpty()) {
            throw new InputException("give either modules or a link", "see 'sinter rules stats --help'");
        }
        RuleBook rules = link.isEmpty() ? optimiseModules(console) : link(console);
        StringBuilder text = new StringBuilder();
        for (RuleBook.Firings firings : rules.firings()) {
            text.append(String.format(Locale.ROOT, "%10d  %s\n", firings.count(), firings.rule()));
        }
        console.print(text.toString());
        return Main.SUCCESS;
    }

    private RuleBook optimiseModules(Console console) {
        LinkOptions.Optimisation settings = flags.settings();
        RuleBook rules = RuleBook.with(Job.read(settings.rules()), true);
        for (Path input : inputs) {
            Job job = new Job(settings, rules, console);
            job.optimise(job.load(Job.read(input)), List.of());
            job.report(inputs.size() > 1 ? input + ":\n" : "");
        }
        return rules;
    }

    private RuleBook link(Console console) {
        LinkOptions options = LinkArguments.parse(
                Stream.concat(flags.asLinkArguments().stream(), link.stream()).toList());
        RuleBook rules = RuleBook.with(Job.read(options.optimisation().rules()), true);
        Job job = new Job(options.optimisation(), rules, console);
        Linker linker = job.linker(options);
        linker.finish(job.complete(job.merge(linker), Stages.NONE));
        job.report("");
        return rules;
    }
}
