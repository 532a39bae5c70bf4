package dev.sinter.plugin;

import static java.util.Objects.requireNonNull;

/** Ends the link with a message for the user, who has done something that the plugin cannot serve. */
public final class PluginException extends RuntimeException {
    private final String hint;

    /** The message names the place and the cause, and the hint says what to do. */
    public PluginException(String message, String hint) {
        super(requireNonNull(message));
        this.hint = requireNonNull(hint);
    }

    /** What the user should do. */
    public String hint() {
        return hint;
    }
}
