package dev.sinter.cli;

import picocli.CommandLine.Command;

/** {@code sinter rules}, which only groups its commands. */
@Command(
        name = "rules",
        description = "Prove rewrite rules, or count how often they fire.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {VerifyCommand.class, StatsCommand.class})
final class RulesCommand {}
