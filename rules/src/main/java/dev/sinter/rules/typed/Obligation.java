package dev.sinter.rules.typed;

import java.util.ArrayList;
import java.util.List;

/**
 * What must be proven of one function of an analysis at one type: for all values of the variables and facts in these
 * terms, if every premise is not zero, then the conclusion is not zero.
 *
 * <p>All terms have the type i32. A {@link Term.Fact} is a free variable, since the premises say what it means. The
 * only operations that can trap are divisions and remainders, and the premises rule their traps out.
 *
 * @param name that of the written rule, which the members of a family share, or else one like {@code umax-meet}
 */
public record Obligation(String name, String type, List<Term> premises, Term conclusion) {
    /** An obligation that may also take for granted whatever its facts mean. */
    static Obligation givenFacts(String name, String type, List<Term> guards, Term conclusion) {
        List<Term> premises = new ArrayList<>(guards);
        premises.add(conclusion);
        List<Term> meanings = Term.Fact.meaningsIn(premises);
        premises.removeLast();
        premises.addAll(meanings);
        return new Obligation(name, type, List.copyOf(premises), conclusion);
    }
}
