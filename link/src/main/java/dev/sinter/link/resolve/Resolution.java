package dev.sinter.link.resolve;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The object files of a link, with each reference bound to a symbol.
 *
 * @param units in the order of the output
 * @param wrapsExports whether no input calls the constructors, so that each exported function must
 * @param destructors the C library's function that such a wrapper calls last
 */
public record Resolution(
        List<Unit> units,
        SymbolTable symbols,
        List<Extraction> extractions,
        boolean wrapsExports,
        @Nullable Symbol destructors,
        Set<String> languages,
        List<String> sharedLibraries) {

    /** Why an archive member joined the link. The referrer is a file or a flag. */
    public record Extraction(String referrer, String member, String symbol) {}

    public boolean hasBitcode() {
        return Unit.anyIsBitcode(units);
    }
}
