package dev.sinter.cli;

import dev.sinter.wasm.io.InputException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The commands that picocli parses: all but {@code link} and {@code wasm-opt}, which are here only for the help. */
@Command(
        name = "sinter",
        description = "A link-time optimising compiler for WebAssembly.",
        footer = "Run 'sinter COMMAND --help' for a command's options.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            Commands.Link.class,
            OptCommand.class,
            Commands.WasmOpt.class,
            CompileCommand.class,
            RunCommand.class,
            PrintCommand.class,
            SizeCommand.class,
            TraceCommand.class,
            RulesCommand.class,
            PluginsCommand.class,
            CompletionCommand.class
        })
final class Commands {
    /** A command whose fields picocli has filled in. */
    interface Action {
        /** Returns the exit status. */
        int run(Console console);
    }

    @Command(name = "link", description = "Link object files and archives, with wasm-ld's arguments.")
    static final class Link {}

    @Command(name = "wasm-opt", description = "Optimise a finished module, with wasm-opt's arguments.")
    static final class WasmOpt {}

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Print this help.")
    boolean help;

    @CommandLine.Option(
            names = {"-V", "--version"},
            versionHelp = true,
            scope = ScopeType.INHERIT,
            description = "Print the version.")
    boolean version;

    static int run(List<String> arguments, Console console) {
        Commands common = new Commands();
        CommandLine chosen = parse(common, arguments).asCommandLineList().getLast();
        if (common.help) {
            console.print(chosen.getUsageMessage(Ansi.OFF));
        } else if (common.version) {
            console.print(Version.line());
        } else if (chosen.getCommand() instanceof Action action) {
            return action.run(console);
        } else {
            throw new InputException(
                    "no command given",
                    "choose " + String.join(", ", chosen.getSubcommands().keySet()) + "; or see '"
                            + chosen.getCommandSpec().qualifiedName() + " --help'");
        }
        return Main.SUCCESS;
    }

    private static ParseResult parse(Commands common, List<String> arguments) {
        CommandLine parser = new CommandLine(common)
                .setOverwrittenOptionsAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100);
        try {
            return parser.parseArgs(arguments.toArray(String[]::new));
        } catch (ParameterException fault) {
            CommandSpec command = fault.getCommandLine().getCommandSpec();
            boolean mayBeForProgram =
                    fault instanceof UnmatchedArgumentException && command.userObject() instanceof RunCommand;
            throw new InputException(
                    String.valueOf(fault.getMessage()),
                    (mayBeForProgram ? "put the program's own options after --, or " : "") + "see '"
                            + command.qualifiedName() + " --help'");
        }
    }
}
