package dev.sinter.rules.compile;

import java.util.List;

/** A part of the decision tree. Every rule that matches is offered, so a matcher goes on after each part it tries. */
sealed interface Decision {
    record Sequence(List<Decision> steps) implements Decision {}

    record Fork(Question question, List<Branch> branches) implements Decision {}

    record Branch(List<Long> answers, Decision then) {}

    record Offer(int rule, Expression result) implements Decision {}

    /** A part with a method of its own, which takes the nodes that have been chosen on the way to it. */
    record Call(List<Place> nodes, Decision body) implements Decision {}
}
