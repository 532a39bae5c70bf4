package dev.sinter.rules.compile;

import dev.sinter.rules.compile.Decision.Branch;
import dev.sinter.rules.compile.Decision.Call;
import dev.sinter.rules.compile.Decision.Fork;
import dev.sinter.rules.compile.Decision.Sequence;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Merges rules into one tree, in which rows that begin with the same questions share them, and answers that lead to
 * equal subtrees share those. Calls divide the tree into methods that HotSpot will compile.
 */
final class DecisionTree {
    /** HotSpot only ever interprets a method of 8,000 bytes or more. */
    private static final int MAX_METHOD_BYTES = 7900;

    /** A larger branch gets its own method, so that the JIT compiler spends nothing on it unless it is hot. */
    private static final int MAX_BRANCH_BYTES = 2500;

    /** Whether rows must be tried in their order, so that only neighbours can share a question. */
    private final boolean keepsOrder;

    private DecisionTree(boolean keepsOrder) {
        this.keepsOrder = keepsOrder;
    }

    /** A tree that reaches the first rule that matches before any other. */
    static Decision inOrder(List<SelectionRule> rules, Target target) {
        List<Row> rows = rules.stream()
                .flatMap(rule -> Flattener.flatten(rule, target).stream())
                .toList();
        return new DecisionTree(true).merge(rows, 0, List.of(Place.ROOT));
    }

    static Decision of(List<Rule> rules) {
        // A result that is an operand or a constant ends the matching, so those go first where the tree lets them.
        List<Row> rows = rules.stream()
                .flatMap(rule -> Flattener.flatten(rule).stream())
                .sorted(Comparator.comparing(row -> makesOperation(row.offer().result())))
                .toList();
        return new DecisionTree(false).merge(rows, 0, List.of(Place.ROOT));
    }

    private static boolean makesOperation(Expression result) {
        return result instanceof Expression.Make make && !make.operands().isEmpty();
    }

    /** The tree for rows whose first {@code depth} checks have passed, choosing {@code nodes} on the way. */
    private Decision merge(List<Row> rows, int depth, List<Place> nodes) {
        Set<Decision> steps = new LinkedHashSet<>();
        Map<Question, Map<Long, List<Row>>> questions = new LinkedHashMap<>();
        for (Row row : rows) {
            boolean isComplete = row.checks().size() == depth;
            if (keepsOrder
                    && (isComplete
                            || !questions.containsKey(row.checks().get(depth).question()))) {
                questions.forEach((question, answers) -> steps.add(fork(question, answers, depth, nodes)));
                questions.clear();
            }
            if (isComplete) {
                steps.add(row.offer());
            } else {
                Row.Check check = row.checks().get(depth);
                questions
                        .computeIfAbsent(check.question(), _ -> new TreeMap<>())
                        .computeIfAbsent(check.answer(), _ -> new ArrayList<>())
                        .add(row);
            }
        }
        questions.forEach((question, answers) -> steps.add(fork(question, answers, depth, nodes)));
        return fit(List.copyOf(steps), Sequence::new, nodes);
    }

    private Decision fork(Question question, Map<Long, List<Row>> answers, int depth, List<Place> nodes) {
        List<Place> chosen = new ArrayList<>(nodes);
        if (depth > 0 && question instanceof Question.OpcodeOf(Place node)) {
            chosen.add(node);
        }
        List<Branch> branches = new ArrayList<>();
        answers.forEach((answer, rows) -> {
            Decision then = merge(rows, depth + 1, chosen);
            boolean apart = depth == 0 || CodeSize.of(then) > MAX_BRANCH_BYTES;
            branches.add(new Branch(List.of(answer), apart ? new Call(chosen, then) : then));
        });
        return fit(branches, some -> new Fork(question, shared(some)), nodes);
    }

    private static List<Branch> shared(List<Branch> branches) {
        Map<Decision, List<Long>> answers = new LinkedHashMap<>();
        for (Branch branch : branches) {
            answers.computeIfAbsent(branch.then(), _ -> new ArrayList<>()).addAll(branch.answers());
        }
        return answers.entrySet().stream()
                .map(entry -> new Branch(entry.getValue(), entry.getKey()))
                .toList();
    }

    /** Joins parts, each of which fits a method, by halves if they do not fit one together. */
    private static <T> Decision fit(List<T> parts, Function<List<T>, Decision> join, List<Place> nodes) {
        Decision whole = join.apply(parts);
        if (parts.size() == 1 || CodeSize.of(whole) <= MAX_METHOD_BYTES) {
            return whole;
        }
        int half = parts.size() / 2;
        return new Sequence(List.of(
                new Call(nodes, fit(parts.subList(0, half), join, nodes)),
                new Call(nodes, fit(parts.subList(half, parts.size()), join, nodes))));
    }
}
