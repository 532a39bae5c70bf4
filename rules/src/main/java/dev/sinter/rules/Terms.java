package dev.sinter.rules;

/**
 * An e-graph as a {@link Matcher} sees it. Nodes and classes are ints, and equal classes are equal ints. A value that
 * the graph cannot see into, such as a load or a call, is a node with the opcode {@code PARAMETER}.
 */
public interface Terms {
    /** Stands for an operand that an operation does not have. */
    int ABSENT = -1;

    /** How many nodes a class has: at least one, and exactly one if it is a constant's. */
    int memberCount(int eclass);

    int member(int eclass, int index);

    int opcodeOrdinal(int node);

    /** The class of a node's operand. */
    int operand(int node, int index);

    /** The first word of {@link dev.sinter.ir.ssa.Immediates}. */
    long immediate(int node);

    /** The second word of {@link dev.sinter.ir.ssa.Immediates}. */
    long extra(int node);

    /** The value type of a class. */
    int type(int eclass);

    /**
     * A fact about an integer class, sign-extended if it has 32 bits.
     *
     * @param component the index of a forward component of the standard analyses
     */
    long fact(int eclass, int component);

    /** What its users need of the node being rewritten. Only relaxations ask. */
    default long need() {
        return -1;
    }

    /**
     * The class of a pure node or a constant, made if it is new. This may call the matcher again. It must leave the
     * existing members of every class at their indices, since the caller is looping over them.
     */
    int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra);

    /**
     * Reports that the node being rewritten equals a class.
     *
     * @param rule the number of the written rule, among those that the matcher was compiled from
     * @return whether to stop matching
     */
    boolean offer(int rule, int eclass);
}
