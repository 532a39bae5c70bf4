package dev.sinter.ir.program;

import java.util.ArrayList;
import java.util.List;

/**
 * What the user says about plugins, apart from where to look for them.
 *
 * @param refused these do not run, even if they are also named
 * @param options each {@code PLUGIN:KEY} or {@code PLUGIN:KEY=VALUE}
 * @param isAutomatic whether plugins that suit the inputs run unasked
 */
public record PluginChoices(List<String> named, List<String> refused, List<String> options, boolean isAutomatic) {
    public static final PluginChoices NONE = new PluginChoices(List.of(), List.of(), List.of(), true);

    /** Both together. Saying a thing again changes nothing. */
    public PluginChoices then(PluginChoices later) {
        return new PluginChoices(
                union(named, later.named),
                union(refused, later.refused),
                union(options, later.options),
                isAutomatic && later.isAutomatic);
    }

    private static List<String> union(List<String> earlier, List<String> later) {
        List<String> both = new ArrayList<>(earlier);
        both.removeAll(later);
        both.addAll(later);
        return both;
    }
}
