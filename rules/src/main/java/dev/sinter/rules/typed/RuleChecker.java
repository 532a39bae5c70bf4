package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Opcode;
import java.util.ArrayList;
import java.util.List;

/** Checks one rule at one shape: its guard, its size, and that it can neither remove a trap nor add one. */
final class RuleChecker {
    /** Each commutative operation of a pattern can double the matcher's code for it. */
    static final int MAX_PATTERN_TERMS = 20;

    private final RuleSyntax syntax;
    private final Shape shape;
    private final TermChecker terms;

    RuleChecker(RuleSyntax syntax, Shape shape, Analyses analyses) {
        this.syntax = syntax;
        this.shape = shape;
        this.terms = new TermChecker(syntax.name().text(), shape, analyses);
    }

    Rule rule(int number) {
        Operation pattern = pattern();
        terms.allowFacts();
        return rest(pattern, number);
    }

    Rule spelling(int number) {
        return rest(purePattern(), number);
    }

    Relaxation relaxation(int number) {
        Operation pattern = purePattern();
        Need need = terms.allowNeed(syntax.pattern(), pattern.type());
        return new Relaxation(rest(pattern, number), need);
    }

    private Operation purePattern() {
        Operation pattern = pattern();
        if (!pattern.opcode().isPure()) {
            throw terms.error(
                    syntax.pattern(),
                    pattern.opcode() + " can trap",
                    syntax.kind().word() + " only pure operations");
        }
        return pattern;
    }

    private Operation pattern() {
        if (!(syntax.pattern() instanceof Form form)
                || !(terms.pattern(form) instanceof Operation pattern)
                || pattern.operands().isEmpty()) {
            throw terms.error(
                    syntax.pattern(), "a pattern must be an operation on a variable", "write one like (add x 0)");
        }
        terms.limited(form, pattern, MAX_PATTERN_TERMS);
        return pattern;
    }

    private Rule rest(Operation pattern, int number) {
        List<Term> guards = guardsAgainstTraps(pattern);
        guards.addAll(new GuardChecker(terms).conjuncts(syntax.guard()));
        Syntax written = syntax.results().getFirst();
        Term result = terms.limited(written, terms.term(written, pattern.type()), GuardChecker.MAX_TERMS);
        return new Rule(syntax.name().text(), number, shape.text(), pattern, List.copyOf(guards), result);
    }

    /** The guards that every rule for a division or remainder has without saying so. */
    private List<Term> guardsAgainstTraps(Operation root) {
        List<Term> guards = new ArrayList<>();
        Opcode opcode = root.opcode();
        if (opcode.isPure()) {
            return guards;
        }
        Term divisor = root.operands().getLast();
        boolean overflows = opcode == Opcode.I32_DIV_S || opcode == Opcode.I64_DIV_S;
        for (long trapping : overflows ? new long[] {0, -1} : new long[] {0}) {
            Literal literal = new Literal(trapping, root.type());
            if (root.operands().size() != 2 || divisor.equals(literal)) {
                throw terms.error(
                        syntax.pattern(),
                        "this " + opcode + " can trap",
                        "of the operations that trap, match only a division or remainder by a safe divisor");
            }
            if (!(divisor instanceof Literal)) {
                Term nearest = divisor.isConstant()
                        ? divisor
                        : terms.fact(syntax.pattern(), trapping == 0 ? "umin" : "umax", divisor);
                guards.add(Operation.differ(nearest, literal));
            }
        }
        return guards;
    }
}
