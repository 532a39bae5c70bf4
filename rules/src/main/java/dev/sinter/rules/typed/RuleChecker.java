package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks one rule at one shape: its guard, its size, and that it can neither remove a trap nor add one. */
final class RuleChecker {
    /** Each commutative operation of a pattern can double the matcher's code for it. */
    private static final int MAX_PATTERN_TERMS = 20;

    /** Keeps the code for a guard or a result well inside one method. */
    private static final int MAX_TERMS = 100;

    private static final String COMPARISON = "(\\w+\\.)?(eqz|eq|ne|(lt|gt|le|ge)(_[su])?)";

    private final TermChecker terms;

    private RuleChecker(TermChecker terms) {
        this.terms = terms;
    }

    static Rule check(RuleSyntax syntax, int number, Shape shape) {
        String name = syntax.name().text();
        RuleChecker checker = new RuleChecker(new TermChecker(name, shape));
        Operation pattern = checker.pattern(syntax.pattern());
        List<Term> guards = checker.guardsAgainstTraps(syntax.pattern(), pattern);
        if (syntax.guard() != null) {
            checker.addConjuncts(syntax.guard(), guards);
        }
        Term result = checker.terms.term(syntax.result(), pattern.type());
        checker.limit(syntax.result(), result, MAX_TERMS);
        return new Rule(name, number, shape.text(), pattern, List.copyOf(guards), result);
    }

    private Operation pattern(Syntax syntax) {
        if (!(syntax instanceof Form form)
                || !(terms.pattern(form) instanceof Operation pattern)
                || pattern.operands().isEmpty()) {
            throw terms.error(syntax, "a pattern must be an operation on a variable", "write one like (add x 0)");
        }
        limit(syntax, pattern, MAX_PATTERN_TERMS);
        return pattern;
    }

    /** The guards that every rule for a division or remainder has without saying so. */
    private List<Term> guardsAgainstTraps(Syntax syntax, Operation root) {
        List<Term> guards = new ArrayList<>();
        Opcode opcode = root.opcode();
        if (opcode.isPure()) {
            return guards;
        }
        Term divisor = root.operands().getLast();
        boolean overflows = opcode == Opcode.I32_DIV_S || opcode == Opcode.I64_DIV_S;
        for (long trapping : overflows ? new long[] {0, -1} : new long[] {0}) {
            Literal literal = new Literal(trapping, root.type());
            if (root.operands().size() != 2 || !divisor.isConstant() || divisor.equals(literal)) {
                throw terms.error(
                        syntax,
                        "this " + opcode + " can trap",
                        "of the operations that trap, match only a division or remainder by a safe constant");
            }
            if (!(divisor instanceof Literal)) {
                guards.add(logic(root.type() == ValueType.I32 ? Opcode.I32_NE : Opcode.I64_NE, divisor, literal));
            }
        }
        return guards;
    }

    /** Keeps the conjuncts apart, so that the matcher can stop at the first that fails and share it between rules. */
    private void addConjuncts(Syntax syntax, List<Term> guards) {
        if (syntax instanceof Form form && form.head().equals("and")) {
            form.arguments().forEach(conjunct -> addConjuncts(conjunct, guards));
        } else {
            guards.add(condition(syntax));
            limit(syntax, guards.getLast(), MAX_TERMS);
        }
    }

    private Term condition(Syntax syntax) {
        if (syntax instanceof Form form) {
            String head = form.head();
            if (head.equals("not")) {
                return logic(Opcode.I32_EQZ, condition(terms.arguments(form, 1).getFirst()));
            }
            if ((head.equals("and") || head.equals("or")) && !form.arguments().isEmpty()) {
                Opcode connective = head.equals("and") ? Opcode.I32_AND : Opcode.I32_OR;
                return form.arguments().stream()
                        .map(this::condition)
                        .reduce((a, b) -> logic(connective, a, b))
                        .orElseThrow();
            }
            if (head.matches(COMPARISON)) {
                return comparison(form);
            }
        }
        throw terms.error(syntax, "expected a condition", "write a comparison, or join some with and, or and not");
    }

    private Term comparison(Form form) {
        Term comparison = terms.term(form, ValueType.I32);
        if (!comparison.isConstant()) {
            throw terms.error(form, "a guard can read only constants", "bind one with a name that begins with #");
        }
        return comparison;
    }

    private static Term logic(Opcode opcode, Term... operands) {
        return new Operation(opcode, ValueType.I32, List.of(), List.of(operands));
    }

    private void limit(Syntax syntax, Term term, int most) {
        if (size(term) > most) {
            throw terms.error(syntax, "this has more than " + most + " terms", "split the rule into smaller steps");
        }
    }

    private static int size(Term term) {
        if (!(term instanceof Operation operation)) {
            return 1;
        }
        return 1
                + Stream.concat(operation.immediates().stream(), operation.operands().stream())
                        .mapToInt(RuleChecker::size)
                        .sum();
    }
}
