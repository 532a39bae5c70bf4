package dev.sinter.rules;

/**
 * A function and the code being made for it, as a {@link SelectionMatcher} sees them. Values are ints, and the methods
 * that read them mean what those of {@link Terms} do. The methods that build give ints of the implementation's choice,
 * which the matcher only hands back: operands, and conditions.
 */
public interface Selection {
    /** Stands for an operand or a condition that is not there. */
    int ABSENT = -1;

    int opcodeOrdinal(int value);

    int operand(int value, int index);

    /** For an access, this is its lane. */
    long immediate(int value);

    long extra(int value);

    int type(int value);

    long fact(int value, int component);

    /** The bits of the root's register that its users read. */
    long need();

    /** Whether an operation below the root may be done as part of it, and then need not be done where it stands. */
    boolean canFold(int value);

    boolean haveSameAddress(int access, int other);

    /**
     * A matched value as an operand.
     *
     * @param isSole whether the rule uses the value once, and reaches it through no shared operation
     */
    int value(int value, boolean isSole);

    int constant(int type, long low, long high);

    /** The memory that a load or a store reaches. */
    int access(int value);

    int address(int base, int index, long shift, long displacement);

    /**
     * Adds an instruction, and gives its result.
     *
     * @param condition evaluated after the operands, so that nothing comes between the flags and this use of them
     */
    int instruction(int ordinal, int size, int a, int b, int c, long immediate, int condition);

    /** A test of the flags that the last instruction has set, by its position among the target's conditions. */
    int test(int condition, int lastInstruction);

    /** The condition that a value is not zero. */
    int truth(int value, boolean isSole);

    int negation(int condition);

    /** Notes that the code for a result has done a load of the pattern, and gives the result. */
    int absorb(int load, int result);

    /** Takes the operand or condition that a rule has built, and returns true. */
    boolean offer(int rule, int result);
}
