package dev.sinter.rules.typed;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What selection rules may name of a processor. */
public interface Target {
    @Nullable
    Signature instruction(String name);

    /** The names of the tests of the flags. */
    List<String> conditions();

    /**
     * How an instruction is written in a rule.
     *
     * @param sizes the operand sizes that it has, in bytes; none if it has only one
     * @param operands how many registers it reads
     * @param memoryOperand the position at which an address may stand for one of those; or {@link #RESULT} if an
     *     address may come first, as the place of the result; or {@link #NONE}
     */
    record Signature(
            String name, int ordinal, List<Integer> sizes, int operands, int memoryOperand, Set<Property> properties) {
        public static final int NONE = -2;
        public static final int RESULT = -1;

        public boolean has(Property property) {
            return properties.contains(property);
        }
    }

    enum Property {
        GIVES_INTEGER,
        GIVES_VECTOR,
        /** With an address for its result, it reads its first operand from there too. */
        UPDATES,
        NEEDS_ADDRESS,
        TAKES_IMMEDIATE,
        TAKES_CONDITION,
        READS_FLAGS,
        WRITES_FLAGS
    }
}
