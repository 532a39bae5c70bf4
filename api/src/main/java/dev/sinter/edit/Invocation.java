package dev.sinter.edit;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One run of one plugin.
 *
 * @param options all that the plugin takes, each with the values that it was given
 * @param isLast whether no other plugin follows
 * @param notes takes lines for the user that are not warnings
 */
public record Invocation(
        Object plugin,
        Workbench bench,
        char level,
        Map<String, List<String>> options,
        boolean isLast,
        Consumer<String> notes,
        Consumer<String> warnings) {}
