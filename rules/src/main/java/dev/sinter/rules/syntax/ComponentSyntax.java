package dev.sinter.rules.syntax;

import dev.sinter.rules.syntax.Syntax.Atom;
import java.util.Map;
import java.util.Objects;

/** One component of an analysis as written, with all definitions expanded and a term for each clause that it needs. */
public record ComponentSyntax(Atom analysis, Atom name, boolean isBackward, Map<String, Syntax> clauses) {
    public Syntax clause(String word) {
        return Objects.requireNonNull(clauses.get(word));
    }
}
