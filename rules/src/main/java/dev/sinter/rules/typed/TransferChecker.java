package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one transfer function, forward or backward, at one shape. Its pattern is one operation on variables. */
final class TransferChecker {
    private final RuleSyntax syntax;
    private final Shape shape;
    private final TermChecker terms;
    private final GuardChecker guards;

    TransferChecker(RuleSyntax syntax, Shape shape, Analyses analyses) {
        this.syntax = syntax;
        this.shape = shape;
        terms = new TermChecker(syntax.name().text(), shape, analyses);
        guards = new GuardChecker(terms);
    }

    Transfer transfer() {
        if (syntax.pattern() instanceof Atom value) {
            Term subject = variable(value, shape.valueType);
            return forward(null, List.of(subject), subject, List.of());
        }
        Opcode load = narrowAccess(Traits.LOADS, 1);
        if (load != null) {
            return forward(load, List.of(), narrowed(load, new Variable("bits", shape.valueType)), List.of());
        }
        Operation pattern = operation(0);
        List<Term> given = pattern.opcode().isPure() ? List.of() : withoutTrap(pattern);
        return forward(pattern.opcode(), pattern.operands(), pattern, given);
    }

    Transfer assumption() {
        Operation pattern = operation(0);
        if (!GuardChecker.isComparison(pattern.opcode().text())
                || pattern.operands().size() != 2) {
            throw terms.error(syntax.pattern(), "only a comparison can be assumed", "write one like (lt_u x y)");
        }
        return forward(pattern.opcode(), pattern.operands(), pattern.operands().getFirst(), List.of(pattern));
    }

    private Transfer forward(@Nullable Opcode opcode, List<Term> operands, Term subject, List<Term> given) {
        terms.allowFacts();
        List<Term> tests = guards.conjuncts(syntax.guard());
        List<Transfer.Conclusion> conclusions = new ArrayList<>();
        for (Syntax result : syntax.results()) {
            Form pair = pair(result);
            conclusions.add(new Transfer.Conclusion(
                    terms.component(pair, pair.head(), subject.type()),
                    guards.constant(pair.items().getLast(), subject.type())));
        }
        boolean isAssumption = syntax.kind() == RuleSyntax.Kind.ASSUME;
        return new Transfer(
                syntax.name().text(), shape.text(), isAssumption, opcode, operands, subject, given, tests, conclusions);
    }

    Demand demand() {
        Opcode store = narrowAccess(Traits.STORES, 2);
        if (store != null) {
            Term stored = variable(((Form) syntax.pattern()).items().getLast(), shape.valueType);
            return backward(store, List.of(new Variable("!address", ValueType.I32), stored), narrowed(store, stored));
        }
        Operation pattern = operation(1);
        if (!pattern.opcode().isPure()) {
            throw terms.error(syntax.pattern(), pattern.opcode() + " can trap", "it needs all of its operands");
        }
        return backward(pattern.opcode(), pattern.operands(), pattern);
    }

    private Demand backward(Opcode opcode, List<Term> operands, Term value) {
        Need onResult = terms.allowNeed(syntax.pattern(), value.type());
        List<Term> tests = guards.conjuncts(syntax.guard());
        List<Term> open = new ArrayList<>(operands);
        List<Demand.Conclusion> conclusions = new ArrayList<>();
        for (Syntax result : syntax.results()) {
            Form pair = pair(result);
            Variable operand = terms.bound(pair.head());
            if (operand == null || operand.isConstant() || !open.remove(operand)) {
                throw terms.error(pair, "expected an operand that is no constant", "name each at most once");
            }
            Need onOperand = terms.need(pair, operand.type());
            conclusions.add(new Demand.Conclusion(
                    operand, onOperand, guards.constant(pair.items().getLast(), operand.type())));
        }
        return new Demand(syntax.name().text(), shape.text(), opcode, operands, value, onResult, tests, conclusions);
    }

    private Operation operation(int mostConstants) {
        if (syntax.pattern() instanceof Form form
                && terms.pattern(form) instanceof Operation pattern
                && pattern.immediates().isEmpty()
                && pattern.operands().stream().allMatch(Variable.class::isInstance)
                && Set.copyOf(pattern.operands()).size() == pattern.operands().size()
                && pattern.operands().stream().filter(Term::isConstant).count()
                        <= (pattern.operands().size() == 2 ? mostConstants : 0)) {
            return pattern;
        }
        throw terms.error(
                syntax.pattern(),
                "expected one operation on distinct variables",
                "write one like (add x y); only in a demand may one of two be a constant, like #c");
    }

    private Term variable(Syntax name, int type) {
        if (name instanceof Atom atom
                && terms.pattern(atom, type) instanceof Variable variable
                && !variable.isConstant()) {
            return variable;
        }
        throw terms.error(name, "expected a variable", "write a name like x");
    }

    /** The pattern's opcode if that loads or stores part of an integer; otherwise null. */
    private @Nullable Opcode narrowAccess(int traits, int operandCount) {
        if (!(syntax.pattern() instanceof Form form) || (shape != Shape.I32 && shape != Shape.I64)) {
            return null;
        }
        Opcode opcode = shape.resolve(form.head());
        if (opcode == null
                || opcode.traits() != traits
                || !opcode.text().startsWith(shape.text())
                || Byte.SIZE * opcode.width() == shape.width) {
            return null;
        }
        terms.arguments(form, operandCount);
        return opcode;
    }

    /** The bits of a value that an access touches, extended as a load extends them. */
    private Term narrowed(Opcode access, Term value) {
        Term spare = new Literal(shape.width - Byte.SIZE * access.width(), shape.valueType);
        return apply(access.text().endsWith("_s") ? "shr_s" : "shr_u", apply("shl", value, spare), spare);
    }

    private Term apply(String operation, Term... operands) {
        Opcode opcode = Objects.requireNonNull(shape.resolve(operation));
        return new Operation(opcode, shape.valueType, List.of(), List.of(operands));
    }

    /** A division that traps has no result to describe. */
    private List<Term> withoutTrap(Operation division) {
        if (division.operands().size() != 2) {
            throw terms.error(
                    syntax.pattern(), division.opcode() + " can trap", "of those that trap, describe only divisions");
        }
        int type = division.type();
        Term divisor = division.operands().getLast();
        Term nonZero = Operation.differ(divisor, new Literal(0, type));
        if (!division.opcode().text().endsWith("div_s")) {
            return List.of(nonZero);
        }
        Term least = new Literal(type == ValueType.I32 ? Integer.MIN_VALUE : Long.MIN_VALUE, type);
        return List.of(
                nonZero,
                Operation.logic(
                        Opcode.I32_OR,
                        Operation.differ(division.operands().getFirst(), least),
                        Operation.differ(divisor, new Literal(-1, type))));
    }

    private Form pair(Syntax result) {
        if (result instanceof Form form && form.items().size() == 2) {
            return form;
        }
        throw terms.error(
                result,
                "expected a name and a term in parentheses",
                "write " + syntax.kind().shape());
    }
}
