package dev.sinter.link.resolve;

import dev.sinter.link.input.SharedLibrary;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds what objects expect of a symbol against what the shared library that exports it says. */
final class SharedSymbols {
    private SharedSymbols() {}

    static void check(SymbolTable symbols, LinkOptions.@Nullable Dynamic options, Diagnostics diagnostics) {
        if (options == null) {
            return;
        }
        for (Symbol symbol : symbols.globals()) {
            if (symbol.library != null && symbol.isReferenced && !symbol.isDefined()) {
                check(symbol, symbol.library, options, diagnostics);
            }
        }
    }

    private static void check(
            Symbol symbol, SharedLibrary library, LinkOptions.Dynamic options, Diagnostics diagnostics) {
        SymbolType actual = Objects.requireNonNull(library.symbols().get(symbol.name()));
        if (actual.matches(symbol.type) || (actual.kind() == Kind.DATA && symbol.type.kind() == Kind.GLOBAL)) {
            return;
        }
        String conflict = diagnostics.display(symbol.name())
                + "\n  declared as " + symbol.type.text() + " in " + symbol.origin()
                + "\n  defined as " + actual.text() + " in " + library.name();
        if (actual.kind() != Kind.FUNCTION || symbol.type.kind() != Kind.FUNCTION) {
            diagnostics.error("symbol type mismatch: " + conflict, "make the declarations agree, or rename one");
        } else if (!symbol.isCalled) {
            // A file that only takes the address may not know the signature.
            symbol.type = actual;
        } else if (options.checksSignatures()) {
            diagnostics.error(
                    "function signature mismatch: " + conflict,
                    "make the declarations agree; or, if the loader adapts calls, pass --no-shlib-sigcheck");
        }
    }
}
