package dev.sinter.x64.machine;

/** A test of the flags. The first sixteen stand in the order of their codes, and each next to its negation. */
public enum Condition {
    O,
    NO,
    B,
    AE,
    E,
    NE,
    BE,
    A,
    S,
    NS,
    P,
    NP,
    L,
    GE,
    LE,
    G,
    /** Two floats are equal. Like its negation, this takes two tests, so {@link Instruction#CMOV} cannot have it. */
    E_AND_NP,
    NE_OR_P;

    private static final Condition[] ALL = values();

    public static Condition ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    public Condition negated() {
        return ALL[ordinal() ^ 1];
    }
}
