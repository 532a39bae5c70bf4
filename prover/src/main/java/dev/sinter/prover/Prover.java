package dev.sinter.prover;

import dev.sinter.prover.Verdict.Kind;
import dev.sinter.prover.smt.Solver;
import dev.sinter.prover.smt.Solver.Answer;
import dev.sinter.prover.smt.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides one claim, by looking for values that meet its premise and miss its goal. Only a search that ends without
 * any is a proof. Where the solver reaches a limit first, the search is divided into cases, and those again.
 */
public final class Prover {
    /** Normal forms of polynomials. This settles at once what would have a search compare two multipliers. */
    private static final String ALGEBRA = "(then (using-params simplify :som true :hoist_mul false) fail-if-undecided)";

    /** Floats become bit vectors, those become a circuit, and that goes to the SAT solver. */
    static final String SEARCH = "(then simplify propagate-values solve-eqs fpa2bv simplify propagate-values"
            + " solve-eqs ackermannize_bv simplify bit-blast simplify propagate-values solve-eqs aig sat)";

    /** The solver's steps for a search that could still be divided, and for one that cannot. */
    private static final int QUICK_STEPS = 300_000;

    private static final int THOROUGH_STEPS = 12_000_000;

    /** Each level multiplies the searches by up to 65. */
    private static final int MAX_SPLITS = 2;

    private final Claim claim;
    private final Solver solver;
    private final List<Split> splits;

    /** Cases are alike, so once one has needed a further split, the others go straight to it. */
    private int splitsNeeded;

    private Prover(Claim claim, Solver solver) {
        this.claim = claim;
        this.solver = solver;
        this.splits = claim.formula().splits().stream().limit(MAX_SPLITS).toList();
    }

    public static Verdict decide(Claim claim, ProofCache cache) {
        String proven = claim.text();
        // Other means might succeed where these have not.
        String unproven = proven
                + List.of(
                        ALGEBRA,
                        SEARCH,
                        QUICK_STEPS,
                        THOROUGH_STEPS,
                        claim.formula().splits());
        if (cache.contains(proven)) {
            return new Verdict(claim, Kind.CACHED);
        }
        if (cache.contains(unproven)) {
            return new Verdict(claim, Kind.UNPROVEN);
        }
        Verdict verdict;
        try (Solver solver = new Solver(claim.formula().text(false))) {
            verdict = new Prover(claim, solver).decide();
        }
        if (verdict.kind() == Kind.PROVEN) {
            cache.add(proven);
        } else if (verdict.kind() == Kind.UNPROVEN) {
            cache.add(unproven);
        }
        return verdict;
    }

    private Verdict decide() {
        Answer applies = solver.check(List.of(claim.premise()), SEARCH, THOROUGH_STEPS);
        if (applies != Answer.SATISFIABLE) {
            return new Verdict(claim, applies == Answer.UNKNOWN ? Kind.UNPROVEN : Kind.VACUOUS);
        }
        return switch (isPolynomialIdentity()
                ? Answer.UNSATISFIABLE
                : search(List.of(claim.premise().text()), 0)) {
            case UNSATISFIABLE -> new Verdict(claim, Kind.PROVEN);
            case SATISFIABLE -> counterexample();
            case UNKNOWN ->
                Sampler.findsCounterexample(claim, solver) ? counterexample() : new Verdict(claim, Kind.UNPROVEN);
        };
    }

    private boolean isPolynomialIdentity() {
        if (!claim.formula().mentions("bvmul", "bvshl")) {
            return false;
        }
        try (Solver algebra = new Solver(claim.formula().text(true))) {
            return algebra.check(List.of(missesGoal()), ALGEBRA, QUICK_STEPS) == Answer.UNSATISFIABLE;
        }
    }

    /** Whether any values that meet the assumptions miss the goal. The first splits have been made. */
    private Answer search(List<String> assumptions, int splitsMade) {
        boolean canSplit = splitsMade < splits.size();
        if (splitsMade == splitsNeeded) {
            Answer answer =
                    solver.check(with(assumptions, missesGoal()), SEARCH, canSplit ? QUICK_STEPS : THOROUGH_STEPS);
            if (answer != Answer.UNKNOWN || !canSplit) {
                return answer;
            }
            splitsNeeded++;
        }
        for (String part : splits.get(splitsMade).cases()) {
            List<String> narrowed = with(assumptions, part);
            if (!isRuledOut(narrowed)) {
                Answer answer = search(narrowed, splitsMade + 1);
                if (answer != Answer.UNSATISFIABLE) {
                    return answer;
                }
            }
        }
        return Answer.UNSATISFIABLE;
    }

    /** Where the goal's circuit is large, it pays to ask first whether the guards allow a case at all. */
    private boolean isRuledOut(List<String> assumptions) {
        return claim.formula().mentions("bvmul", "bvudiv", "bvurem")
                && solver.check(assumptions, SEARCH, QUICK_STEPS) == Answer.UNSATISFIABLE;
    }

    private String missesGoal() {
        return "(not " + claim.goal() + ")";
    }

    private static List<String> with(List<String> conditions, String another) {
        return Stream.concat(conditions.stream(), Stream.of(another)).toList();
    }

    private Verdict counterexample() {
        List<String> lines = new ArrayList<>();
        for (Claim.Shown shown : claim.shown()) {
            lines.add(shown.label()
                    + (solver.holds(shown.traps())
                            ? " traps"
                            : " = " + Notation.of(solver.value(shown.value()), shown.type())));
        }
        return new Verdict(claim, Kind.WRONG, lines);
    }
}
