package dev.sinter.rules;

/**
 * Compiled analyses. They have no state, so threads may share them.
 *
 * <p>The facts about a value are consecutive longs in an array, one for each forward component, and are named by the
 * index of the first. Each operation changes those at {@code to}. The {@code type}, i32 or i64, is that of the value
 * they describe, and words of 32 bits are sign-extended.
 */
public interface Transfers {
    /** The names of the forward components, in order, with a space between each two. */
    String components();

    void top(long[] facts, int type, int to);

    void exactly(long[] facts, int type, int to, long bits);

    void meet(long[] facts, int type, int to, int from);

    /** Takes the facts at {@code to} as the old ones. */
    void widen(long[] facts, int type, int to, int from);

    void both(long[] facts, int type, int to, int from);

    /** Lets the components sharpen each other. */
    void reduce(long[] facts, int type, int to);

    /** A bit for each operand whose facts the transfers of an operation read; or -1 if it has no transfers. */
    int operandsRead(int opcodeOrdinal);

    /** Adds what is known of an operation's result, given the facts of the operands that are read. */
    void transfer(long[] facts, int type, int to, int opcodeOrdinal, int a, int b, int c);

    /** Adds what is known of the first operand of a comparison that holds, given the facts of the second. */
    void assume(long[] facts, int type, int to, int opcodeOrdinal, int other);

    /** What a user needs of a value if nothing is known about the user. */
    long topNeed(int type);

    long meetNeeds(int type, long first, long second);

    /**
     * What an operation needs of an operand of this type, given what is needed of its result.
     *
     * @param isOtherConstant whether the operation has one other operand, whose bits are {@code other}
     */
    long demand(int type, int opcodeOrdinal, int operand, long need, boolean isOtherConstant, long other);
}
