package dev.sinter.edit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What passes between a plugin and the user.
 *
 * @param options all that the plugin takes, each with the values that it was given
 * @param notes takes lines for the user that are not warnings
 */
public record Conversation(Map<String, List<String>> options, Consumer<String> notes, Consumer<String> warnings) {
    public List<String> options(String key) {
        List<String> values = options.get(key);
        if (values == null) {
            throw new IllegalArgumentException("Sinter-Options does not list " + key);
        }
        return List.copyOf(values);
    }

    public Optional<String> option(String key) {
        List<String> values = options(key);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.getLast());
    }
}
