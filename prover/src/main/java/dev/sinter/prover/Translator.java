package dev.sinter.prover;

import dev.sinter.ir.eval.Vector;
import dev.sinter.prover.Claim.Shown;
import dev.sinter.prover.meaning.Operations;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Formula;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Fact;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns the terms of one claim into one formula. Variables and facts are free, a symbol stands for its address,
 * and an access's address for the eight bytes that are there.
 */
final class Translator {
    private final Formula formula = new Formula();
    private final Map<Term, Bits> inputs = new LinkedHashMap<>();

    /** The values in which NaNs are free. A term that both sides of a rule have is computed once, so it is here too. */
    private final Map<Term, Bits> values = new HashMap<>();

    Formula formula() {
        return formula;
    }

    boolean hasInput(Term term) {
        return inputs.containsKey(term);
    }

    /** Gives a pattern's variables their places, in the order in which they are written. */
    void declare(Term pattern) {
        pattern.subterms().filter(Variable.class::isInstance).forEach(this::anyValue);
    }

    /** The variables and facts that have occurred. */
    List<Shown> inputs() {
        List<Shown> shown = new ArrayList<>();
        inputs.forEach((term, bits) -> {
            String label = (term.type() == ValueType.ADDRESS ? "at " : "") + Notation.of(term);
            shown.add(new Shown(label, term.type(), bits, formula.truth(false)));
        });
        return shown;
    }

    /** That none of these is zero. */
    Condition all(List<Term> conditions) {
        return conditions.stream()
                .map(condition -> anyValue(condition).is(0).not())
                .reduce(Condition::and)
                .orElse(formula.truth(true));
    }

    /** That every lane which a pattern binds is one that its operation has, as in any valid module. */
    Condition lanesExist(Term pattern) {
        Condition exist = formula.truth(true);
        for (Term term : pattern.subterms().toList()) {
            if (term instanceof Operation operation && operation.opcode().immediate() == Immediate.LANE) {
                Bits lane = anyValue(operation.immediates().getFirst());
                int count = Vector.BITS / Byte.SIZE / operation.opcode().width();
                exist = exist.and(lane.test("bvult", lane.literal(count)));
            }
        }
        return exist;
    }

    /** Whether an operation itself traps. */
    Condition traps(Operation operation) {
        return operation.opcode().has(Traits.TRAPS)
                ? Operations.traps(operation.opcode(), arguments(operation, this::anyValue))
                : formula.truth(false);
    }

    /** The term's value, where engines choose its NaNs as they like. */
    Bits anyValue(Term term) {
        Bits value = values.get(term);
        if (value == null) {
            value = translate(term);
            values.put(term, value);
        }
        return value;
    }

    private Bits translate(Term term) {
        int width = Operations.width(term.type());
        return switch (term) {
            case Variable _, Fact _ -> inputs.computeIfAbsent(term, _ -> formula.variable(width));
            case Literal literal -> formula.literal(literal.bits(), width);
            case Operation operation -> {
                // A constant is computed by the evaluator, and not by an engine.
                boolean isFree = !operation.isConstant() && Operations.choosesNan(operation.opcode());
                yield apply(operation, this::anyValue, isFree ? formula.variable(width) : formula.literal(0, width));
            }
        };
    }

    /** The term's value, where each NaN that is still open is as much like some bits, or their negation, as it may be. */
    Bits valueWishingFor(Term term, Bits wanted, boolean negated) {
        if (!(term instanceof Operation operation) || values.containsKey(term)) {
            return anyValue(term);
        }
        int width = Operations.width(term.type());
        Bits wish = formula.literal(0, width);
        if (Operations.choosesNan(operation.opcode())) {
            wish = wanted.resize(width, false);
            wish = negated ? Operations.withOtherSigns(operation.opcode(), wish) : wish;
        }
        return apply(operation, operand -> valueWishingFor(operand, wanted, negated), wish);
    }

    private Bits apply(Operation operation, Function<Term, Bits> value, Bits wish) {
        List<Bits> arguments = arguments(operation, value);
        if (operation.opcode() == Opcode.DATA_ADDRESS) {
            return arguments.getFirst().add(arguments.getLast().resize(wish.width(), false));
        }
        return Operations.result(operation.opcode(), arguments, wish);
    }

    private static List<Bits> arguments(Operation operation, Function<Term, Bits> value) {
        return Stream.concat(operation.immediates().stream(), operation.operands().stream())
                .map(value)
                .toList();
    }
}
