package dev.sinter.rules.compile;

import java.util.HashSet;
import java.util.Set;

/** Upper bounds on the bytes that {@link MethodWriter} writes. */
final class CodeSize {
    /** A loop over a class's members and the head of a switch, which is the most that a question takes. */
    private static final int QUESTION = 96;

    /** A switch's entry for one answer with its share of the search, or one comparison of words. */
    private static final int ANSWER = 16;

    private static final int JUMP = 3;
    private static final int LOCAL = 2;
    private static final int NUMBER = 3;

    /** A call with its fixed arguments; or the first read of a place, which is one. */
    private static final int CALL = 16;

    private CodeSize() {}

    static int of(Decision decision) {
        return switch (decision) {
            case Decision.Sequence sequence ->
                sequence.steps().stream().mapToInt(CodeSize::of).sum();
            case Decision.Fork fork ->
                (fork.question() instanceof Question.Holds(Expression guard) ? of(guard) : QUESTION)
                        + fork.branches().stream().mapToInt(CodeSize::of).sum();
            case Decision.Offer offer -> CALL + of(offer.result());
            case Decision.Call call -> LOCAL * (1 + call.nodes().size()) + 2 * JUMP;
        };
    }

    private static int of(Decision.Branch branch) {
        return ANSWER * branch.answers().size() + of(branch.then()) + JUMP;
    }

    private static int of(Expression expression) {
        return of(expression, new HashSet<>());
    }

    private static int of(Expression expression, Set<Expression> built) {
        if (expression instanceof Expression.Int || (expression instanceof Expression.Once && !built.add(expression))) {
            return NUMBER;
        }
        return CALL
                + expression.parts().stream().mapToInt(part -> of(part, built)).sum();
    }
}
