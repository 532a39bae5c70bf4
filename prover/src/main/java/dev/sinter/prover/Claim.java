package dev.sinter.prover;

import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Encoding;
import dev.sinter.prover.smt.Formula;
import java.util.List;

/**
 * That a goal holds for all values that meet a premise, and that some values do.
 *
 * @param name the rule's or function's, which all its instances share
 * @param type the type or shape of this instance
 * @param statement this instance in the rule language, for a report
 * @param shown what a counterexample lists
 */
public record Claim(String name, String type, String statement, Condition premise, Condition goal, List<Shown> shown) {
    /**
     * A value that helps to understand a counterexample.
     *
     * @param traps where there is a trap instead of the value
     */
    record Shown(String label, int type, Bits value, Condition traps) {}

    Formula formula() {
        return goal.formula();
    }

    /** All that the claim's truth depends on. */
    String text() {
        return formula().text(Encoding.EXACT) + "(=> " + premise + " " + goal + ")";
    }
}
