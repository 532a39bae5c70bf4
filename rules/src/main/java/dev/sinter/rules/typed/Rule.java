package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Term.Operation;
import java.util.List;
import java.util.stream.Stream;

/**
 * A rule at one type, with one choice of its family's values. It claims that the pattern has no trap and equals the
 * result wherever all the guards and all its {@link #premises} hold.
 *
 * @param number the same for all instances of one written rule, which are counted from 0
 * @param type the type or vector shape that operations without a prefix have
 * @param guards constant terms whose value is 1 where they hold and 0 elsewhere
 */
public record Rule(String name, int number, String type, Operation pattern, List<Term> guards, Term result) {

    /** What each fact that the rule reads says about its subject. Nothing else is known of a fact. */
    public List<Term> premises() {
        return Term.Fact.meaningsIn(
                Stream.concat(guards.stream(), Stream.of(result)).toList());
    }
}
