package dev.sinter.cli;

import dev.sinter.wasm.io.InputException;
import picocli.CommandLine.Command;

/** {@code sinter rules}, which only groups its commands. */
@Command(
        name = "rules",
        description = "Prove rewrite rules, or count how often they fire.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {VerifyCommand.class, StatsCommand.class})
final class RulesCommand implements Commands.Action {
    @Override
    public int run(Console console) {
        throw new InputException("no command given", "choose verify or stats, or see 'sinter rules --help'");
    }
}
