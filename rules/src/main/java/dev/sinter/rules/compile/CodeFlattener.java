package dev.sinter.rules.compile;

import dev.sinter.rules.Selection;
import dev.sinter.rules.compile.Expression.Int;
import dev.sinter.rules.compile.Expression.Invoke;
import dev.sinter.rules.compile.Expression.Read;
import dev.sinter.rules.compile.Expression.Word;
import dev.sinter.rules.typed.Code;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Target;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the result of a selection rule into calls of a {@link Selection}, once its pattern has been given places. */
final class CodeFlattener {
    private static final int MAX_OPERANDS = 3;
    private static final Expression ABSENT = new Int(Selection.ABSENT);

    private final Flattener places;
    private final SelectionRule rule;
    private final Target target;

    /** How many times the code reads each value. */
    private final Map<Term, Integer> reads = new HashMap<>();

    CodeFlattener(Flattener places, SelectionRule rule, Target target) {
        this.places = places;
        this.rule = rule;
        this.target = target;
    }

    Expression result() {
        count(rule.result(), new HashSet<>());
        rule.shared().stream().flatMap(Term::subterms).forEach(term -> reads.merge(term, 1, Integer::sum));
        Expression result = flatten(rule.result());
        for (Term load : rule.innerLoads()) {
            result = new Invoke("absorb", new Read(places.of(load)), result);
        }
        return result;
    }

    private void count(Code code, Set<Code> made) {
        switch (code) {
            case Code.Value(Term term) -> reads.merge(term, 1, Integer::sum);
            case Code.Truth(Term term) -> reads.merge(term, 1, Integer::sum);
            case Code.Test test -> test.flags().parts().forEach(part -> count(part, made));
            default -> {
                if (made.add(code)) {
                    code.parts().forEach(part -> count(part, made));
                }
            }
        }
    }

    private Expression flatten(@Nullable Code code) {
        return switch (code) {
            case null -> ABSENT;
            case Code.Value(Term term) -> value(term);
            case Code.Access access -> new Invoke("access", new Read(places.of(access.address())));
            case Code.Address sum ->
                new Invoke(
                        "address",
                        flatten(sum.base()),
                        flatten(sum.index()),
                        places.word(sum.shift()),
                        places.word(sum.displacement()));
            case Code.Instruction instruction -> new Expression.Once(instruction(instruction));
            case Code.Test test ->
                new Invoke("test", new Int(target.conditions().indexOf(test.condition())), instruction(test.flags()));
            case Code.Truth(Term term) -> read("truth", term);
            case Code.Negation negation -> new Invoke("negation", flatten(negation.condition()));
        };
    }

    private Expression value(Term term) {
        Expression type = new Int(term.type());
        if (term instanceof Operation vector && vector.opcode() == Opcode.V128_CONST) {
            List<Term> halves = vector.immediates();
            return constant(type, places.word(halves.getFirst()), places.word(halves.getLast()));
        }
        if (term instanceof Term.Literal literal && literal.type() == ValueType.V128) {
            return constant(type, places.word(term), places.word(term));
        }
        return term.isConstant() ? constant(type, places.word(term), new Word(0)) : read("value", term);
    }

    private static Expression constant(Expression type, Expression low, Expression high) {
        return new Expression.Once(new Invoke("constant", type, low, high));
    }

    private Expression read(String method, Term term) {
        return new Invoke(method, new Read(places.of(term)), new Int(reads.getOrDefault(term, 0) == 1 ? 1 : 0));
    }

    private Expression instruction(Code.Instruction instruction) {
        List<Expression> arguments = new ArrayList<>();
        arguments.add(new Int(instruction.signature().ordinal()));
        arguments.add(new Int(instruction.size()));
        for (int i = 0; i < MAX_OPERANDS; i++) {
            arguments.add(
                    i < instruction.operands().size()
                            ? flatten(instruction.operands().get(i))
                            : ABSENT);
        }
        arguments.add(instruction.immediate() == null ? new Word(0) : places.word(instruction.immediate()));
        // Flags do not last, so an instruction that is there to set them is made again for each reader.
        arguments.add(
                instruction.flags() instanceof Code.Instruction setter
                        ? instruction(setter)
                        : flatten(instruction.flags()));
        return new Invoke("instruction", arguments);
    }
}
