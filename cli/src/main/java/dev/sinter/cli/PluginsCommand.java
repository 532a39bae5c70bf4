package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** {@code sinter plugins}. */
@Command(
        name = "plugins",
        description = "Say which plugins would run, and why. No plugin is loaded.",
        customSynopsis = {
            "sinter plugins [OPTION]... [MODULE]",
            "       sinter plugins [OPTION]... OBJECT... [LINK ARGUMENT]..."
        },
        sortOptions = false,
        modelTransformer = PluginsCommand.AcceptingLinkArguments.class)
final class PluginsCommand implements Commands.Action {
    /** Lets a link's command line stand here as it is. */
    static final class AcceptingLinkArguments implements CommandLine.IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            command.parser().unmatchedOptionsArePositionalParams(true).posixClusteredShortOptionsAllowed(false);
            return command;
        }
    }

    @Parameters(
            paramLabel = "INPUT",
            description = "A finished module, as for 'sinter opt'; or the arguments of a link.")
    List<String> inputs = new ArrayList<>();

    @Mixin
    PluginFlags flags = new PluginFlags();

    @Override
    public int run(Console console) {
        List<String> arguments = flags.asLinkArguments();
        arguments.addAll(inputs);
        // A link needs an input. With none, plugins are matched against no language.
        arguments.add("-v");
        LinkOptions options = LinkArguments.parse(arguments);
        console.print(new Job(options.optimisation(), console.withoutStandardOutput()).explainPlugins(options));
        return Main.SUCCESS;
    }
}
