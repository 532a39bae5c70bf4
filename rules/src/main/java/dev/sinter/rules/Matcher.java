package dev.sinter.rules;

/** A compiled set of rules. It has no state, so calls may nest and threads may share it. */
public interface Matcher {
    /**
     * {@linkplain Terms#offer Offers} the right-hand side of each rule that matches at a node. The node is pure, or
     * is a division or remainder, which matches only where it cannot trap.
     */
    void rewrite(Terms terms, int node);
}
