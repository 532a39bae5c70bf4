package dev.sinter.prover;

import dev.sinter.prover.Verdict.Kind;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The verdicts on some files, taken together for each written rule. A rule is as good as its worst instance. */
public final class Findings {
    private final List<Verdict> verdicts;
    private final Map<String, List<Verdict>> byName;

    public Findings(List<Verdict> verdicts) {
        this.verdicts = verdicts;
        this.byName = verdicts.stream()
                .collect(Collectors.groupingBy(
                        verdict -> verdict.claim().name(), LinkedHashMap::new, Collectors.toList()));
    }

    /** How many rules and functions there are. */
    public int size() {
        return byName.size();
    }

    /** The names of those whose worst verdict is of this kind. */
    public List<String> named(Kind kind) {
        return byName.keySet().stream()
                .filter(name -> worst(name).kind() == kind)
                .toList();
    }

    public boolean areAllProofs() {
        return verdicts.stream().allMatch(verdict -> verdict.kind().isProof());
    }

    private Verdict worst(String name) {
        return Collections.max(Objects.requireNonNull(byName.get(name)), Comparator.comparing(Verdict::kind));
    }

    /** A paragraph for each that is not proven, and a line of totals. */
    public String report() {
        StringBuilder text = new StringBuilder();
        byName.keySet().stream()
                .map(this::worst)
                .filter(verdict -> !verdict.kind().isProof())
                .forEach(verdict -> text.append(paragraph(verdict)));
        long cached = verdicts.stream()
                .filter(verdict -> verdict.kind() == Kind.CACHED)
                .count();
        return text
                + String.format(
                        Locale.ROOT,
                        "%d proven, %d unproven, %d never applicable, %d wrong (instances: %d, from the cache: %d)\n",
                        named(Kind.CACHED).size() + named(Kind.PROVEN).size(),
                        named(Kind.UNPROVEN).size(),
                        named(Kind.VACUOUS).size(),
                        named(Kind.WRONG).size(),
                        verdicts.size(),
                        cached);
    }

    private static String paragraph(Verdict verdict) {
        Claim claim = verdict.claim();
        String heading = claim.name() + " at " + claim.type() + ": " + claim.statement() + "\n  ";
        return switch (verdict.kind()) {
            case WRONG -> "wrong: " + heading + String.join("\n  ", verdict.counterexample()) + "\n";
            case VACUOUS -> "never applicable: " + heading + "no values meet the guard\n";
            default ->
                "unproven: " + heading + "the solver reached its limit; a test on " + Sampler.SAMPLES
                        + " seeded edge and random values stands in, and passed\n";
        };
    }
}
