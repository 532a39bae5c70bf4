package dev.sinter.rules.typed;

import dev.sinter.rules.typed.Target.Signature;
import dev.sinter.rules.typed.Term.Variable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of a {@link SelectionRule}: an operand, or a condition. Equal operands in one result are made once. */
public sealed interface Code {
    default List<Code> parts() {
        return List.of();
    }

    /** A register that holds a matched value or a constant, with zeros above an i32. */
    record Value(Term term) implements Code {}

    /** The memory that an access of the pattern reaches. */
    record Access(Variable address) implements Code {}

    /** The sum {@code base + (index << shift) + displacement} in 64 bits. An i32 displacement is signed. */
    record Address(@Nullable Code base, @Nullable Code index, Term shift, Term displacement) implements Code {
        @Override
        public List<Code> parts() {
            return Stream.of(base, index).filter(Objects::nonNull).toList();
        }
    }

    /**
     * The result of an instruction.
     *
     * @param size in bytes, or 0 if the instruction has no choice
     * @param flags the condition that it tests, or the instruction whose flags it reads; made after the operands
     */
    record Instruction(
            Signature signature,
            int size,
            @Nullable Code flags,
            List<Code> operands,
            @Nullable Term immediate) implements Code {
        @Override
        public List<Code> parts() {
            return Stream.concat(operands.stream(), Stream.ofNullable(flags)).toList();
        }
    }

    /** A condition on the flags that an instruction leaves. */
    record Test(String condition, Instruction flags) implements Code {
        @Override
        public List<Code> parts() {
            return List.of(flags);
        }
    }

    /** The condition that a matched i32 is not zero, as the condition rules find it. */
    record Truth(Term term) implements Code {}

    record Negation(Code condition) implements Code {
        @Override
        public List<Code> parts() {
            return List.of(condition);
        }
    }
}
