package dev.sinter.rules.typed;

/**
 * A rule whose result need not equal its pattern, and is only as good to the pattern's users. It may read their need,
 * the variable {@link Need#ofRoot}, and no facts.
 */
public record Relaxation(Rule rule, Need need) {
    /** For all values and needs for which the guards hold, the pattern and the result agree on what is needed. */
    Obligation obligation() {
        Term conclusion = need.agree(rule.pattern(), rule.result(), Need.ofRoot(need.type()));
        return new Obligation(rule.name(), rule.type(), rule.guards(), conclusion);
    }
}
