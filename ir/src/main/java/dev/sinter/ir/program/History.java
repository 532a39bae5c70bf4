package dev.sinter.ir.program;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Where a program comes from, what has been done to it, and which plugins its user wants. The collections may be edited. */
public final class History {
    /**
     * A symbol that is kept until the plugins that ask for it have run.
     *
     * @param member the name of the function that it stands for; or its own, if it is no function's
     * @param isKeptAnyway whether the user wants it kept too
     */
    public record Loan(String symbol, String member, boolean isKeptAnyway) {}

    private final List<Loan> loans = new ArrayList<>();
    private final Set<String> languages = new TreeSet<>();
    private final List<String> passes = new ArrayList<>();
    private final Set<String> plugins = new LinkedHashSet<>();
    private PluginChoices choices = PluginChoices.NONE;

    /** The source languages, as {@link dev.sinter.wasm.custom.Languages} names them. */
    public Set<String> languages() {
        return languages;
    }

    /** The passes and plugins that have run, in order. */
    public List<String> passes() {
        return passes;
    }

    /** The plugins that have run, and so do not run again. */
    public Set<String> plugins() {
        return plugins;
    }

    public List<Loan> loans() {
        return loans;
    }

    public PluginChoices choices() {
        return choices;
    }

    /** Adds a later step's choices to those of the earlier ones. */
    public void choose(PluginChoices later) {
        choices = choices.then(later);
    }

    /** Takes over the history of the program that this one's replaces. */
    public void inherit(History other) {
        languages.addAll(other.languages);
        passes.clear();
        passes.addAll(other.passes);
        plugins.addAll(other.plugins);
        choices = other.choices;
    }
}
