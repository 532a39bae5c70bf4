package dev.sinter.opt.rulebook;

import dev.sinter.opt.egraph.StandardRules;
import dev.sinter.rules.Matcher;
import dev.sinter.rules.compile.RuleBundle;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The rules that a run applies: the standard ones, which the build has compiled, and after them a user's. The e-graph
 * bounds how deep and how much it rewrites, so it ends whatever they do to each other.
 */
public final class RuleBook {
    private static final String STANDARD_TEXT = "standard-rules.zip";

    /** A compiled set, and for each of its rules, if anyone asks, the name and the times that it has fired. */
    private record Chapter(Matcher matcher, List<String> names, AtomicLongArray firings) {
        static Chapter of(Matcher matcher, List<Rule> counted) {
            List<String> names = counted.stream().map(Rule::name).distinct().toList();
            return new Chapter(matcher, names, new AtomicLongArray(names.size()));
        }
    }

    /** How often a rule's pattern and guard matched, whether or not its result was the cheapest. */
    public record Firings(String rule, long count) {}

    private final List<Chapter> chapters;

    private RuleBook(List<Chapter> chapters) {
        this.chapters = chapters;
    }

    /** The standard rules alone. This loads no parser and no text. */
    public static Matcher standard() {
        return new StandardRules();
    }

    /** The text from which the standard rules and analyses were compiled. */
    public static List<Source> standardFiles() {
        return RuleBundle.read(Objects.requireNonNull(RuleBook.class.getResourceAsStream(STANDARD_TEXT)));
    }

    /**
     * The standard rules and those in some files.
     *
     * @param countsStandard whether {@link #firings} covers the standard rules too, for which their text must be read
     * @throws InputException if a file is malformed or ill-typed
     */
    public static RuleBook with(List<Source> files, boolean countsStandard) {
        List<Rule> added = RuleSet.readPlainRules(files);
        return new RuleBook(List.of(
                Chapter.of(standard(), countsStandard ? Rule.readAll(standardFiles()) : List.of()),
                Chapter.of(RuleCompiler.load(added), added)));
    }

    public Matcher matcher() {
        return (terms, node) -> {
            for (Chapter chapter : chapters) {
                Witness witness = new Witness(terms, chapter.firings());
                chapter.matcher().rewrite(witness, node);
                if (witness.sawStop()) {
                    return;
                }
            }
        };
    }

    /** The counts so far, the highest first, and equal ones in the order of the files. */
    public List<Firings> firings() {
        List<Firings> all = new ArrayList<>();
        for (Chapter chapter : chapters) {
            for (int rule = 0; rule < chapter.names().size(); rule++) {
                all.add(new Firings(chapter.names().get(rule), chapter.firings().get(rule)));
            }
        }
        all.sort(Comparator.comparingLong(Firings::count).reversed());
        return all;
    }
}
