package dev.sinter.opt.rulebook;

import dev.sinter.opt.egraph.StandardRules;
import dev.sinter.opt.facts.StandardRelaxations;
import dev.sinter.opt.spell.StandardSpellings;
import dev.sinter.rules.Matcher;
import dev.sinter.rules.Terms;
import dev.sinter.rules.compile.RuleBundle;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Relaxation;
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

    /** How often a rule's pattern and guard matched, whether or not its result was the cheapest. */
    public record Firings(String rule, long count) {}

    /** A compiled set of rules, with the names and counts of those that are counted. */
    private record Chapter(Matcher matcher, List<String> names, AtomicLongArray firings) implements Matcher {
        static Chapter of(Matcher matcher, List<Rule> counted) {
            List<String> names = counted.stream().map(Rule::name).distinct().toList();
            return new Chapter(matcher, names, new AtomicLongArray(names.size()));
        }

        @Override
        public void rewrite(Terms terms, int node) {
            stopsAt(terms, node);
        }

        boolean stopsAt(Terms terms, int node) {
            Witness witness = new Witness(terms, firings);
            matcher.rewrite(witness, node);
            return witness.sawStop();
        }

        Matcher before(Matcher next) {
            return (terms, node) -> {
                if (!stopsAt(terms, node)) {
                    next.rewrite(terms, node);
                }
            };
        }
    }

    private final Matcher rewrites;
    private final Matcher relaxations;
    private final Matcher spellings;
    private final List<Chapter> counted;

    private RuleBook(Matcher rewrites, Matcher relaxations, Matcher spellings, List<Chapter> counted) {
        this.rewrites = rewrites;
        this.relaxations = relaxations;
        this.spellings = spellings;
        this.counted = counted;
    }

    /** The standard rules alone. This loads no parser and no text. */
    public static RuleBook standard() {
        return new RuleBook(new StandardRules(), new StandardRelaxations(), new StandardSpellings(), List.of());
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
        RuleBook standard = standard();
        RuleSet named = RuleSet.read(countsStandard ? standardFiles() : List.of());
        Chapter rewrites = Chapter.of(standard.rewrites, named.rules());
        Chapter users = Chapter.of(RuleCompiler.load(added), added);
        Chapter relaxations = Chapter.of(
                standard.relaxations,
                named.relaxations().stream().map(Relaxation::rule).toList());
        Chapter spellings = Chapter.of(standard.spellings, named.spellings());
        return new RuleBook(
                rewrites.before(users), relaxations, spellings, List.of(rewrites, relaxations, spellings, users));
    }

    /** The rules for the e-graph. */
    public Matcher rewrites() {
        return rewrites;
    }

    public Matcher relaxations() {
        return relaxations;
    }

    public Matcher spellings() {
        return spellings;
    }

    /** The counts so far, the highest first, and equal ones in a fixed order. */
    public List<Firings> firings() {
        List<Firings> all = new ArrayList<>();
        for (Chapter chapter : counted) {
            for (int rule = 0; rule < chapter.names().size(); rule++) {
                all.add(new Firings(chapter.names().get(rule), chapter.firings().get(rule)));
            }
        }
        all.sort(Comparator.comparingLong(Firings::count).reversed());
        return all;
    }
}
