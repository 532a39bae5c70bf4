package dev.sinter.rules.compile;

import dev.sinter.rules.Selection;
import dev.sinter.wasm.code.Opcode;
import java.util.List;
import java.util.stream.Stream;

/**
 * A guard or a result with places in the stead of variables, so that rules which differ only in names are equal. Its
 * value is a word, a class, or one of the ints of a {@link Selection}.
 */
sealed interface Expression {
    default List<Expression> parts() {
        return List.of();
    }

    record Read(Place place) implements Expression {}

    record Word(long bits) implements Expression {}

    record Fact(int component, Place eclass) implements Expression {}

    /** What is needed of the node being rewritten. */
    record Need() implements Expression {}

    /** The word that an operation gives on others. */
    record Compute(Opcode opcode, List<Expression> parts) implements Expression {}

    /** An int that a {@link Selection} takes as it is. */
    record Int(int value) implements Expression {}

    /** What a method of {@link Selection} returns. */
    record Invoke(String method, List<Expression> parts) implements Expression {
        Invoke(String method, Expression... parts) {
            this(method, List.of(parts));
        }
    }

    /** An operand that is built where a result first has it, and remembered for the rest of that result. */
    record Once(Expression operand) implements Expression {
        @Override
        public List<Expression> parts() {
            return List.of(operand);
        }
    }

    /** The class of a node, which may be new. */
    record Make(Opcode opcode, int type, List<Expression> operands, List<Expression> words) implements Expression {
        @Override
        public List<Expression> parts() {
            return Stream.concat(operands.stream(), words.stream()).toList();
        }
    }
}
