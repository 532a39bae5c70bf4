package dev.sinter.opt.facts;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/**
 * How one integer may stand to another, as a set of the five possible outcomes: they are equal, or they are in some
 * order as signed numbers and in some order as unsigned ones. Each comparison holds on a set of those, so one implies
 * another if its set is a subset, and the connectives are operations on bits.
 */
final class Relations {
    private static final int OUTCOMES = 5;

    static final int EQUAL = 1;

    // The signed order comes first.
    private static final int LESS_BELOW = 2;
    private static final int LESS_ABOVE = 4;
    private static final int GREATER_BELOW = 8;
    private static final int GREATER_ABOVE = 16;

    static final int LESS = LESS_BELOW | LESS_ABOVE;
    static final int GREATER = GREATER_BELOW | GREATER_ABOVE;
    static final int BELOW = LESS_BELOW | GREATER_BELOW;
    static final int ABOVE = LESS_ABOVE | GREATER_ABOVE;
    static final int UNEQUAL = LESS | GREATER;
    static final int ANY = EQUAL | UNEQUAL;

    private Relations() {}

    /** Where an operation gives 1, if it compares two integers; otherwise {@link #ANY}. */
    static int of(Opcode opcode) {
        return switch (opcode) {
            case I32_EQ, I64_EQ -> EQUAL;
            case I32_NE, I64_NE -> UNEQUAL;
            case I32_LT_S, I64_LT_S -> LESS;
            case I32_LE_S, I64_LE_S -> LESS | EQUAL;
            case I32_GT_S, I64_GT_S -> GREATER;
            case I32_GE_S, I64_GE_S -> GREATER | EQUAL;
            case I32_LT_U, I64_LT_U -> BELOW;
            case I32_LE_U, I64_LE_U -> BELOW | EQUAL;
            case I32_GT_U, I64_GT_U -> ABOVE;
            case I32_GE_U, I64_GE_U -> ABOVE | EQUAL;
            default -> ANY;
        };
    }

    /** The inverse of {@link #of}. */
    static Opcode comparison(int relation, int type) {
        boolean isWide = type == ValueType.I64;
        return switch (relation) {
            case EQUAL -> isWide ? Opcode.I64_EQ : Opcode.I32_EQ;
            case UNEQUAL -> isWide ? Opcode.I64_NE : Opcode.I32_NE;
            case LESS -> isWide ? Opcode.I64_LT_S : Opcode.I32_LT_S;
            case LESS | EQUAL -> isWide ? Opcode.I64_LE_S : Opcode.I32_LE_S;
            case GREATER -> isWide ? Opcode.I64_GT_S : Opcode.I32_GT_S;
            case GREATER | EQUAL -> isWide ? Opcode.I64_GE_S : Opcode.I32_GE_S;
            case BELOW -> isWide ? Opcode.I64_LT_U : Opcode.I32_LT_U;
            case BELOW | EQUAL -> isWide ? Opcode.I64_LE_U : Opcode.I32_LE_U;
            case ABOVE -> isWide ? Opcode.I64_GT_U : Opcode.I32_GT_U;
            case ABOVE | EQUAL -> isWide ? Opcode.I64_GE_U : Opcode.I32_GE_U;
            default -> throw new IllegalArgumentException("no comparison holds on just the outcomes " + relation);
        };
    }

    static int negated(int relation) {
        return relation ^ ANY;
    }

    /** The same with the two integers exchanged, which reverses the order of the four unequal outcomes' bits. */
    static int mirrored(int relation) {
        return (relation & EQUAL) | (Integer.reverse(relation >> 1) >>> (Integer.SIZE - OUTCOMES));
    }

    static boolean implies(int relation, int other) {
        return (relation & ~other) == 0;
    }

    /** How x stands to z, given how x stands to y and y to z. */
    static int chained(int first, int second) {
        int outcomes = first == EQUAL ? second : second == EQUAL ? first : ANY;
        return outcomes
                & chainedIn(LESS, first, second)
                & chainedIn(GREATER, first, second)
                & chainedIn(BELOW, first, second)
                & chainedIn(ABOVE, first, second);
    }

    private static int chainedIn(int order, int first, int second) {
        return implies(first | second, order | EQUAL) ? order | (first & second & EQUAL) : ANY;
    }
}
