package dev.sinter.rules.compile;

import dev.sinter.wasm.code.Opcode;
import java.util.List;
import java.util.stream.Stream;

/**
 * A guard or a result with places in the stead of variables, so that rules which differ only in names are equal. Its
 * value is either a word or a class.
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

    /** The class of a node, which may be new. */
    record Make(Opcode opcode, int type, List<Expression> operands, List<Expression> words) implements Expression {
        @Override
        public List<Expression> parts() {
            return Stream.concat(operands.stream(), words.stream()).toList();
        }
    }
}
