package dev.sinter.prover;

import dev.sinter.prover.Verdict.Kind;
import dev.sinter.prover.smt.Encoding;
import dev.sinter.prover.smt.Shortcuts;
import dev.sinter.prover.smt.Solver;
import dev.sinter.prover.smt.Solver.Answer;
import dev.sinter.prover.smt.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides one claim, by looking for values that meet its premise and miss its goal. Only a search that ends without
 * any is a proof. Where a quick one reaches its limit, the prover tries the {@link Shortcuts},
 * and then divides the search into cases, and those again.
 */
public final class Prover {
    /** The solver's steps for a search after which there is more to try. It takes a few million in a second. */
    private static final int QUICK_STEPS = 300_000;

    /** The steps for one case of many. */
    private static final int SHORT_STEPS = 2_000_000;

    /** The steps for a shortcut, or for a search that cannot be divided. */
    private static final int LONG_STEPS = 10_000_000;

    /** Each level multiplies the searches by up to 65. */
    private static final int MAX_SPLITS = 2;

    /** The steps after which no further case is begun. */
    private static final long STEPS_PER_CLAIM = 30_000_000;

    private final Claim claim;
    private final Solver solver;
    private final List<Split> splits;

    /** Cases are alike, so once one has needed a further split, the others go straight to it. */
    private int splitsNeeded = 1;

    private Prover(Claim claim, Solver solver) {
        this.claim = claim;
        this.solver = solver;
        this.splits = new ArrayList<>(
                claim.formula().splits().stream().limit(MAX_SPLITS).toList());
    }

    public static Verdict decide(Claim claim, ProofCache cache) {
        String proven = claim.text();
        // Other means might succeed where these have not.
        String unproven = proven
                + List.of(
                        Shortcuts.ALL,
                        QUICK_STEPS,
                        SHORT_STEPS,
                        LONG_STEPS,
                        STEPS_PER_CLAIM,
                        claim.formula().splits());
        if (cache.contains(proven)) {
            return new Verdict(claim, Kind.CACHED);
        }
        if (cache.contains(unproven)) {
            return new Verdict(claim, Kind.UNPROVEN);
        }
        Verdict verdict;
        try (Solver solver = new Solver(claim.formula(), Encoding.EXACT)) {
            verdict = new Prover(claim, solver).decide();
        }
        if (verdict.kind() == Kind.PROVEN || verdict.kind() == Kind.UNPROVEN) {
            cache.add(verdict.kind() == Kind.PROVEN ? proven : unproven);
        }
        return verdict;
    }

    private Verdict decide() {
        List<String> premise = List.of(claim.premise().text());
        if (solver.check(premise, LONG_STEPS) == Answer.UNSATISFIABLE) {
            return new Verdict(claim, Kind.VACUOUS);
        }
        Answer answer = solver.check(missingGoal(premise), QUICK_STEPS);
        if (answer == Answer.UNKNOWN) {
            answer = hasShortcut(missingGoal(premise)) ? Answer.UNSATISFIABLE : search(joinSplits(premise), 0);
        }
        if (answer == Answer.UNSATISFIABLE) {
            return new Verdict(claim, Kind.PROVEN);
        }
        boolean isWrong = answer == Answer.SATISFIABLE || Sampler.findsCounterexample(claim, solver);
        return isWrong ? counterexample() : new Verdict(claim, Kind.UNPROVEN);
    }

    private boolean hasShortcut(List<String> conditions) {
        for (Encoding encoding : Shortcuts.ALL) {
            if (encoding.suits(claim.formula())) {
                try (Solver other = new Solver(claim.formula(), encoding)) {
                    if (other.check(conditions, LONG_STEPS) == Answer.UNSATISFIABLE) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** If the premise makes the subjects of both splits equal, this says so in it, and one split is enough. */
    private List<String> joinSplits(List<String> premise) {
        if (splits.size() == MAX_SPLITS
                && splits.getFirst().subject().width()
                        == splits.getLast().subject().width()) {
            String equal =
                    "(= " + splits.getFirst().subject() + " " + splits.getLast().subject() + ")";
            if (solver.check(with(premise, "(not " + equal + ")"), SHORT_STEPS) == Answer.UNSATISFIABLE) {
                splits.removeLast();
                return with(premise, equal);
            }
        }
        return premise;
    }

    /** Whether any values that meet the assumptions miss the goal. The first splits have been made. */
    private Answer search(List<String> assumptions, int splitsMade) {
        if (splitsMade == splits.size()) {
            int steps = splits.isEmpty() ? LONG_STEPS : SHORT_STEPS;
            return solver.steps() > STEPS_PER_CLAIM ? Answer.UNKNOWN : solver.check(missingGoal(assumptions), steps);
        }
        if (splitsMade == splitsNeeded) {
            Answer answer = solver.check(missingGoal(assumptions), QUICK_STEPS);
            if (answer != Answer.UNKNOWN) {
                return answer;
            }
            splitsNeeded++;
        }
        for (String part : splits.get(splitsMade).cases()) {
            List<String> narrowed = with(assumptions, part);
            Answer answer = isRuledOut(narrowed) ? Answer.UNSATISFIABLE : search(narrowed, splitsMade + 1);
            if (answer != Answer.UNSATISFIABLE) {
                return answer;
            }
        }
        return Answer.UNSATISFIABLE;
    }

    /** Where the goal's circuit is large, it pays to ask first whether the guards allow a case at all. */
    private boolean isRuledOut(List<String> assumptions) {
        return claim.formula().mentions("bvmul|bvudiv|bvurem")
                && solver.check(assumptions, QUICK_STEPS) == Answer.UNSATISFIABLE;
    }

    private List<String> missingGoal(List<String> assumptions) {
        return with(assumptions, "(not " + claim.goal() + ")");
    }

    private static List<String> with(List<String> conditions, String another) {
        return Stream.concat(conditions.stream(), Stream.of(another)).toList();
    }

    private Verdict counterexample() {
        List<String> lines = new ArrayList<>();
        for (Claim.Shown shown : claim.shown()) {
            String outcome = solver.holds(shown.traps())
                    ? " traps"
                    : " = " + Notation.of(solver.value(shown.value()), shown.type());
            lines.add(shown.label() + outcome);
        }
        return new Verdict(claim, Kind.WRONG, lines);
    }
}
