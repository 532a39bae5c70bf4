package dev.sinter.codec.lower;

/** One move of the stack machine, packed into an int: its kind, and the value or item that it is about. */
final class Step {
    static final int NOTHING = 0;

    /** Runs the value's instruction on operands that are on the stack. */
    static final int COMPUTE = 1;

    /** Runs the opposite of the value's comparison. */
    static final int COMPUTE_NEGATED = 2;

    static final int GET = 3;

    /** Puts a value that has just been made into its own local. */
    static final int SET = 4;

    static final int TEE = 5;
    static final int DROP = 6;

    /** Sets the local of the value's web, for whichever parameters will read it there. */
    static final int COPY = 7;

    /** An item of the {@link Outline} that is one instruction. */
    static final int CONTROL = 8;

    private static final int KIND_BITS = 4;

    private Step() {}

    static int of(int kind, int subject) {
        return subject << KIND_BITS | kind;
    }

    static int kind(int step) {
        return step & (1 << KIND_BITS) - 1;
    }

    static boolean isAccess(int step) {
        return kind(step) == GET || kind(step) == SET || kind(step) == TEE || kind(step) == COPY;
    }

    static int subject(int step) {
        return step >> KIND_BITS;
    }
}
