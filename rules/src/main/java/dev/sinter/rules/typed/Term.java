package dev.sinter.rules.typed;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** A typed expression: a rule's pattern, one of its guards, or its result. */
public sealed interface Term {
    /** The type of the word that names an address's symbol. No operation takes it, so rules can only pass it on. */
    int SYMBOL = -1;

    /** A {@link ValueType}, or {@link #SYMBOL}. */
    int type();

    /** Whether this is a scalar whose bits are known once the pattern has matched. */
    boolean isConstant();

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

    /** An operation. Its immediates are the words of {@link Immediates} in order, as many as it uses. */
    record Operation(Opcode opcode, int type, List<Term> immediates, List<Term> operands) implements Term {
        @Override
        public boolean isConstant() {
            return opcode.signature() != null
                    && opcode.feature() != Feature.SIMD
                    && operands.stream().allMatch(Term::isConstant);
        }
    }
}
