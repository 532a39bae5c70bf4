package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the terms that are computed while matching: conditions, and the words that analyses conclude. */
final class GuardChecker {
    /** Keeps the code for a guard or a result well inside one method. */
    static final int MAX_TERMS = 100;

    private static final String COMPARISON = "(\\w+\\.)?(eqz|eq|ne|(lt|gt|le|ge)(_[su])?)";

    private final TermChecker terms;

    GuardChecker(TermChecker terms) {
        this.terms = terms;
    }

    static boolean isComparison(String operation) {
        return operation.matches(COMPARISON);
    }

    /** Keeps the conjuncts apart, so that the matcher can stop at the first that fails and share it between rules. */
    List<Term> conjuncts(@Nullable Syntax guard) {
        if (guard == null) {
            return List.of();
        }
        if (guard instanceof Form form && form.head().equals("and")) {
            return form.arguments().stream()
                    .flatMap(conjunct -> conjuncts(conjunct).stream())
                    .toList();
        }
        return List.of(terms.limited(guard, condition(guard), MAX_TERMS));
    }

    Term condition(Syntax syntax) {
        if (syntax instanceof Form form) {
            String head = form.head();
            if (head.equals("not")) {
                return Operation.logic(
                        Opcode.I32_EQZ, condition(terms.arguments(form, 1).getFirst()));
            }
            if ((head.equals("and") || head.equals("or")) && !form.arguments().isEmpty()) {
                Opcode connective = head.equals("and") ? Opcode.I32_AND : Opcode.I32_OR;
                return form.arguments().stream()
                        .map(this::condition)
                        .reduce((a, b) -> Operation.logic(connective, a, b))
                        .orElseThrow();
            }
            if (isComparison(head)) {
                return constant(form, ValueType.I32);
            }
        }
        throw terms.error(syntax, "expected a condition", "write a comparison, or join some with and, or and not");
    }

    Term constant(Syntax syntax, int type) {
        Term term = terms.term(syntax, type);
        if (!term.isConstant()) {
            throw terms.error(
                    syntax,
                    "this can read only constants and facts",
                    "bind a constant with a name that begins with #, or ask for a fact such as (umax x)");
        }
        return terms.limited(syntax, term, MAX_TERMS);
    }
}
