package dev.sinter.api;

import dev.sinter.wasm.io.InputException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that the command line would have printed. The wording is for people, and may change between releases. */
public final class Diagnostic {
    /** What a diagnostic means for the link. */
    public enum Severity {
        /** It stopped the step in which it arose. */
        ERROR,
        /** The step went on, but its result may not be what was meant. */
        WARNING,
        /** A trace, a dump or figures that a flag asked for, or a plugin's note. */
        NOTE
    }

    private final Severity severity;
    private final String message;
    private final @Nullable String hint;

    Diagnostic(Severity severity, String text) {
        int split = severity == Severity.NOTE ? -1 : text.lastIndexOf(InputException.HINT);
        this.severity = severity;
        this.message = split < 0 ? text.stripTrailing() : text.substring(0, split);
        this.hint = split < 0 ? null : text.substring(split + InputException.HINT.length());
    }

    /** What it means for the link. */
    public Severity severity() {
        return severity;
    }

    /** The place and the cause, on one line or several. */
    public String message() {
        return message;
    }

    /** What to do about it, if Sinter knows. */
    public Optional<String> hint() {
        return Optional.ofNullable(hint);
    }

    /** As the command line prints it, less the leading {@code sinter:}. */
    @Override
    public String toString() {
        String text = hint == null ? message : InputException.withHint(message, hint);
        return severity.name().toLowerCase(Locale.ROOT) + ": " + text;
    }
}
