package dev.sinter.api;

import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.SourceMaps;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a session is asked to merge: its flags, its inputs and the symbols to preserve, as one link's options. */
final class Request {
    /** Holds the place of the session's own inputs, which come before any that the flags name. */
    private static final String OWN_INPUTS = "<inputs>";

    private final List<String> flags;
    private final LinkOptions flagsAlone;

    private final List<LinkOptions.Input> inputs = new ArrayList<>();
    private final Set<String> preserved = new LinkedHashSet<>();
    private @Nullable LinkInput base;

    Request(List<String> flags) {
        this.flags = flags;
        this.flagsAlone = parse();
        LinkOptions.Reports reports = flagsAlone.reports();
        if (flagsAlone.action() != LinkOptions.Action.LINK
                || flagsAlone.steps().savesProgram()
                || flagsAlone.steps().keepsStages()
                || !flagsAlone.output().path().equals(LinkOptions.Output.DEFAULT_PATH)
                || reports.map() != null
                || !flagsAlone.output().sourceMaps().equals(SourceMaps.NONE)
                || !(reports.whyExtract() == null
                        || reports.whyExtract().equals(LinkOptions.Reports.STANDARD_OUTPUT))) {
            throw new IllegalArgumentException(
                    "a session writes no files, so it takes none of -o, --emit, --save-temps,"
                            + " --Map, --print-map, --why-extract=FILE, the flags for source maps, --help and --version");
        }
    }

    LinkOptions.Optimisation optimisation() {
        return flagsAlone.optimisation();
    }

    void setBase(LinkInput input) {
        if (base != null) {
            throw new IllegalStateException("the session has a base already: " + base);
        }
        String rival = input.isSavedProgram() ? whatNeedsMerging() : null;
        if (rival != null) {
            throw new IllegalStateException(closed(input, rival));
        }
        inputs.addFirst(input.handOver(true));

        base = input;
    }

    private @Nullable String whatNeedsMerging() {
        List<LinkOptions.Input> named = flagsAlone.inputs().files();
        if (!inputs.isEmpty() || named.size() > 1) {
            return (inputs.isEmpty() ? named.get(1) : inputs.getFirst()).name();
        }
        return preserved.isEmpty()
                ? flagsAlone.steps().mergingFlag()
                : preserving(preserved.iterator().next());
    }

    void add(LinkInput input) {
        if (input.isSavedProgram()) {
            throw new IllegalArgumentException(input + " is a saved program, which can only be a session's base");
        }
        requireUnmerged(input.name());
        inputs.add(input.handOver(false));
    }

    void preserve(String symbol) {
        if (symbol.isEmpty()) {
            throw new IllegalArgumentException("a symbol's name cannot be empty");
        }
        requireUnmerged(preserving(symbol));
        preserved.add(symbol);
    }

    private static String preserving(String symbol) {
        return "preserving " + symbol;
    }

    private void requireUnmerged(String latecomer) {
        if (base != null && base.isSavedProgram()) {
            throw new IllegalStateException(closed(base, latecomer));
        }
    }

    private static String closed(LinkInput program, String latecomer) {
        return program + " is a saved program, whose symbols are resolved and whose unused code is gone, so "
                + latecomer + " belongs in the link that saves it";
    }

    LinkOptions options() {
        LinkOptions parsed = parse();
        List<LinkOptions.Input> files = new ArrayList<>(parsed.inputs().files());
        files.removeFirst();
        files.addAll(0, inputs);
        if (files.isEmpty()) {
            throw new IllegalStateException("the session has no inputs");
        }
        return parsed.withFiles(files);
    }

    /** The base's target comes first, so that one among the flags overrides it. */
    private LinkOptions parse() {
        List<String> words = new ArrayList<>(List.of(OWN_INPUTS));
        words.addAll(base != null && base.is64() ? List.of("-mwasm64") : List.of());
        words.addAll(flags);
        preserved.forEach(symbol -> words.add("--export=" + symbol));
        return LinkArguments.parse(words);
    }
}
