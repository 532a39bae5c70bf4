package dev.sinter.cli;

import dev.sinter.ir.program.PluginChoices;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that choose plugins, spelled as {@code link} spells them. */
final class PluginFlags {
    @Option(names = "--plugin", paramLabel = "NAME", split = ",", description = "Run this plugin.")
    List<String> named = new ArrayList<>();

    @Option(names = "--no-plugin", paramLabel = "NAME", split = ",", description = "Do not run this plugin.")
    List<String> refused = new ArrayList<>();

    @Option(names = "--no-auto-plugins", description = "Run only the plugins that are named.")
    boolean onlyNamed;

    @Option(
            names = "--plugin-path",
            paramLabel = "PATH",
            description = "Look for plugins in these folders and jars first.")
    List<String> path = new ArrayList<>();

    @Option(names = "--plugin-option", paramLabel = "NAME:KEY[=VALUE]", description = "Give a plugin an option.")
    List<String> options = new ArrayList<>();

    PluginChoices choices() {
        return new PluginChoices(named, refused, options, !onlyNamed);
    }

    List<String> asLinkArguments() {
        List<String> arguments = new ArrayList<>(onlyNamed ? List.of("--no-auto-plugins") : List.of());
        named.forEach(name -> arguments.add("--plugin=" + name));
        refused.forEach(name -> arguments.add("--no-plugin=" + name));
        path.forEach(places -> arguments.add("--plugin-path=" + places));
        options.forEach(option -> arguments.add("--plugin-option=" + option));
        return arguments;
    }
}
