package dev.sinter.api;

import static java.util.Objects.requireNonNull;

import dev.sinter.wasm.io.InputException;
import java.util.Locale;
import java.util.Optional;

/**
 * Something that the command line would have printed. The wording is for people, and may change between releases.
 *
 * @param message the place and the cause, on one line or several
 * @param hint what to do about it, if Sinter knows
 */
public record Diagnostic(Severity severity, String message, Optional<String> hint) {
    /** What a diagnostic means for the link. */
    public enum Severity {
        /** It stopped the step in which it arose. */
        ERROR,
        WARNING,
        /** A trace, a dump or figures that a flag asked for. */
        NOTE
    }

    public Diagnostic {
        requireNonNull(severity);
        requireNonNull(message);
        requireNonNull(hint);
    }

    static Diagnostic of(Severity severity, String text) {
        int hint = severity == Severity.NOTE ? -1 : text.lastIndexOf(InputException.HINT);
        return hint < 0
                ? new Diagnostic(severity, text.stripTrailing(), Optional.empty())
                : new Diagnostic(
                        severity,
                        text.substring(0, hint),
                        Optional.of(text.substring(hint + InputException.HINT.length())));
    }

    /** As the command line prints it, less the leading {@code sinter:}. */
    @Override
    public String toString() {
        String text =
                hint.map(remedy -> InputException.withHint(message, remedy)).orElse(message);
        return severity.name().toLowerCase(Locale.ROOT) + ": " + text;
    }
}
