package dev.sinter.rules.typed;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A typed expression: a rule's pattern, one of its guards, or its result. */
public sealed interface Term {
    /** The type of the word that names an address's symbol. No operation takes it, so rules can only pass it on. */
    int SYMBOL = -1;

    /** A {@link ValueType}, or {@link #SYMBOL}. */
    int type();

    /** Whether this is a scalar whose bits are known once the pattern has matched. */
    boolean isConstant();

    /** This term and all below it, down to the facts but not into them. */
    default Stream<Term> subterms() {
        return Stream.of(this);
    }

    /** A copy in which variables are replaced, all at once. */
    default Term with(Map<Term, Term> replacements) {
        return replacements.getOrDefault(this, this);
    }

    /** Stands for any value or, if its name begins with {@code #}, for any constant or immediate. */
    record Variable(String name, int type) implements Term {
        @Override
        public boolean isConstant() {
            return name.startsWith("#");
        }
    }

    /** A number's bits as the {@link Evaluator} has them; for a vector, those of either half. */
    record Literal(long bits, int type) implements Term {
        @Override
        public boolean isConstant() {
            return type != ValueType.V128;
        }
    }

    /** A word that an analysis gives for a matched value. It may be any word for which its {@link #meaning} holds. */
    record Fact(Component component, Term subject) implements Term {
        static List<Term> meaningsIn(List<Term> terms) {
            return terms.stream()
                    .flatMap(Term::subterms)
                    .filter(Fact.class::isInstance)
                    .distinct()
                    .map(fact -> ((Fact) fact).meaning())
                    .toList();
        }

        @Override
        public int type() {
            return subject.type();
        }

        @Override
        public boolean isConstant() {
            return true;
        }

        public Term meaning() {
            return component.holds(subject, this);
        }
    }

    /** An operation. Its immediates are the words of {@link Immediates} in order, as many as it uses. */
    record Operation(Opcode opcode, int type, List<Term> immediates, List<Term> operands) implements Term {
        /** A comparison, or a connective of conditions. */
        static Term logic(Opcode opcode, Term... operands) {
            return new Operation(opcode, ValueType.I32, List.of(), List.of(operands));
        }

        static Term differ(Term a, Term b) {
            return logic(a.type() == ValueType.I32 ? Opcode.I32_NE : Opcode.I64_NE, a, b);
        }

        @Override
        public boolean isConstant() {
            return (opcode.signature() != null || opcode == Opcode.SELECT)
                    && opcode.feature() != Feature.SIMD
                    && operands.stream().allMatch(Term::isConstant);
        }

        @Override
        public Stream<Term> subterms() {
            Stream<Term> parts = Stream.concat(immediates.stream(), operands.stream());
            return Stream.concat(Stream.of(this), parts.flatMap(Term::subterms));
        }

        @Override
        public Term with(Map<Term, Term> replacements) {
            List<Term> replaced =
                    operands.stream().map(operand -> operand.with(replacements)).toList();
            return new Operation(opcode, type, immediates, replaced);
        }
    }
}
