package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.RuleSyntax;
import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.SelectionRule.Kind;
import dev.sinter.rules.typed.Target.Property;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** Checks one selection rule at one shape: that its pattern and its result are of the sort that its kind calls for. */
final class SelectionChecker {
    private final RuleSyntax syntax;
    private final Kind kind;
    private final Shape shape;
    private final TermChecker terms;
    private final Target target;

    SelectionChecker(RuleSyntax syntax, Shape shape, Analyses analyses, Target target) {
        this.syntax = syntax;
        this.kind = Kind.of(syntax.kind());
        this.shape = shape;
        this.terms = new TermChecker(syntax.name().text(), shape, analyses);
        this.target = target;
    }

    SelectionRule rule(int number) {
        terms.allowMachineOperations();
        Term pattern = terms.limited(syntax.pattern(), pattern(), RuleChecker.MAX_PATTERN_TERMS);
        terms.allowFacts();
        terms.allowNeed(syntax.pattern(), ValueType.I64);
        List<Term> guards = new GuardChecker(terms).conjuncts(syntax.guard());
        CodeChecker code = new CodeChecker(terms, shape, target, pattern);
        Syntax written = syntax.results().getFirst();
        Code result = switch (kind) {
            case EMIT -> emitted(written, code.operand(written), pattern);
            case CONDITION -> code.condition(written);
            case ADDRESS -> sum(written, code.operand(written));
        };
        return new SelectionRule(
                kind, syntax.name().text(), number, shape.text(), pattern, terms.shared(), guards, result);
    }

    private Term pattern() {
        Syntax written = syntax.pattern();
        Term pattern = switch (written) {
            case Form form -> terms.pattern(form);
            case Atom atom -> terms.pattern(atom, shape.valueType);
        };
        boolean isOperation =
                pattern instanceof Operation root && !root.opcode().has(Traits.CONSTANT);
        if (kind == Kind.EMIT && !isOperation) {
            throw terms.error(written, "a pattern must be an operation on a variable", "write one like (add x y)");
        }
        boolean fits = pattern.type() == ValueType.I32 || (kind == Kind.ADDRESS && pattern.type() == ValueType.I64);
        boolean hasEffect = pattern instanceof Operation root
                && !root.opcode().isPure()
                && !(kind == Kind.CONDITION && root.opcode().traits() == Traits.LOADS);
        if (kind != Kind.EMIT && (!fits || hasEffect)) {
            throw terms.error(
                    written,
                    "this cannot stand for " + (kind == Kind.ADDRESS ? "an address" : "a condition"),
                    "match a pure operation that gives " + (kind == Kind.ADDRESS ? "an integer" : "an i32"));
        }
        return pattern;
    }

    private Code emitted(Syntax written, Code result, Term pattern) {
        if (pattern.type() == ValueType.VOID) {
            if (!(result instanceof Code.Instruction)) {
                throw terms.error(written, "this has no effect", "write an instruction");
            }
        } else if (!CodeChecker.isRegister(result) || isInteger(result) != isInteger(pattern.type())) {
            throw terms.error(
                    written,
                    "this gives no register for " + ValueType.text(pattern.type()),
                    "end with an instruction whose result is in "
                            + (isInteger(pattern.type()) ? "an integer" : "a vector") + " register");
        }
        return result;
    }

    private static boolean isInteger(Code register) {
        return register instanceof Code.Instruction instruction
                ? instruction.signature().has(Property.GIVES_INTEGER)
                : isInteger(((Code.Value) register).term().type());
    }

    static boolean isInteger(int type) {
        return type == ValueType.I32 || type == ValueType.I64;
    }

    /** Selection may drop the sum, so making it must add no code. */
    private Code sum(Syntax written, Code result) {
        if (!(result instanceof Code.Address)
                || !result.parts().stream()
                        .allMatch(part -> part instanceof Code.Value(Term term) && !term.isConstant())) {
            throw terms.error(written, "expected a sum of matched values", "write " + CodeChecker.ADDRESS_SHAPE);
        }
        return result;
    }
}
