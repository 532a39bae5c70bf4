package dev.sinter.rules;

/**
 * Compiled selection rules, one method for each kind. Each {@linkplain Selection#offer offers} the result of the first
 * rule that matches at a value, and tells whether there was one. There is no state, so calls may nest.
 */
public interface SelectionMatcher {
    boolean emit(Selection selection, int value);

    boolean condition(Selection selection, int value);

    boolean address(Selection selection, int value);
}
