package dev.sinter.bitcode.llvm;

import org.jspecify.annotations.Nullable;

/** The predicates of {@code fcmp} and then of {@code icmp}, each in the order of their codes. */
public enum Comparison {
    NEVER,
    OEQ,
    OGT,
    OGE,
    OLT,
    OLE,
    ONE,
    ORDERED,
    UNORDERED,
    FUEQ,
    FUGT,
    FUGE,
    FULT,
    FULE,
    FUNE,
    ALWAYS,

    EQ,
    NE,
    UGT,
    UGE,
    ULT,
    ULE,
    SGT,
    SGE,
    SLT,
    SLE;

    private static final Comparison[] ALL = values();
    private static final int FIRST_INTEGER_CODE = 32;

    /** The predicate with this code for this kind of operand, if there is one. */
    public static @Nullable Comparison of(long code, boolean isInteger) {
        long ordinal = isInteger ? code - FIRST_INTEGER_CODE + EQ.ordinal() : code;
        return ordinal >= 0 && ordinal < ALL.length && isInteger == (ordinal >= EQ.ordinal())
                ? ALL[(int) ordinal]
                : null;
    }

    /** The opposite of a predicate on floats. */
    public Comparison negated() {
        return ALL[ALWAYS.ordinal() - ordinal()];
    }

    public boolean isSigned() {
        return compareTo(SGT) >= 0;
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    /** The same order on integers without a sign. */
    public Comparison unsigned() {
        return isSigned() ? ALL[ordinal() - SGT.ordinal() + UGT.ordinal()] : this;
    }

    /** The same order on integers with a sign. */
    public Comparison signed() {
        return isSigned() || isEquality() ? this : ALL[ordinal() - UGT.ordinal() + SGT.ordinal()];
    }
}
