package dev.sinter.rules.syntax;

import dev.sinter.rules.syntax.Syntax.Atom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule as written, or one member of a family, with all definitions expanded. */
public record RuleSyntax(
        Atom name,
        List<Syntax> types,
        Syntax pattern,
        @Nullable Syntax guard,
        Syntax result) {}
