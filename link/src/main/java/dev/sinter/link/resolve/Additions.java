package dev.sinter.link.resolve;

import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.io.Source;
import java.util.List;
import java.util.Set;

/**
 * What plugins add to a link once its own inputs are loaded.
 *
 * @param libraries objects and archives, whose members join as they are needed
 * @param symbols those to keep although nothing refers to them yet, if an input defines them
 */
public record Additions(List<Source> libraries, List<String> symbols) {
    public static final Additions NONE = new Additions(List.of(), List.of());

    /** Decides on the additions. */
    public interface Chooser {
        Additions choose(Set<String> languages, LinkOptions options);
    }
}
