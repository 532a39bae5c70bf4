package dev.sinter.rules.syntax;

import dev.sinter.rules.syntax.Syntax.Atom;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A rule as written, or one member of a family, with all definitions expanded.
 *
 * @param results what follows the arrow: one term if the kind {@linkplain Kind#rewrites rewrites}
 */
public record RuleSyntax(
        Kind kind,
        Atom name,
        List<Syntax> types,
        Syntax pattern,
        @Nullable Syntax guard,
        List<Syntax> results) {
    /** The word that opens a rule. */
    public enum Kind {
        RULE("RESULT"),
        RELAX("RESULT"),
        SPELL("RESULT"),
        TRANSFER("(COMPONENT TERM)..."),
        ASSUME("(COMPONENT TERM)..."),
        DEMAND("(OPERAND TERM)..."),
        EMIT("CODE"),
        CONDITION("CONDITION"),
        ADDRESS("(at ...)");

        private final String results;

        Kind(String results) {
            this.results = results;
        }

        static @Nullable Kind of(String word) {
            for (Kind kind : values()) {
                if (kind.word().equals(word)) {
                    return kind;
                }
            }
            return null;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String shape() {
            return "(" + word() + " NAME TYPES PATTERN [if GUARD] => " + results + ")";
        }

        public boolean selects() {
            return this == EMIT || this == CONDITION || this == ADDRESS;
        }

        boolean rewrites() {
            return this == RULE || this == RELAX || this == SPELL || selects();
        }
    }
}
