package dev.sinter.link.demangle;

/**
 * Bounds one recursive walk. Back references let a short symbol stand for a name that is exponentially long, or that
 * contains itself, so depth, steps and output are all counted.
 */
final class Budget {
    private static final int MAX_DEPTH = 512;
    private static final int MAX_STEPS = 1 << 20;
    private static final int MAX_LENGTH = 1 << 18;

    private int depth;
    private int steps;

    static void checkLength(StringBuilder output) {
        Unreadable.unless(output.length() <= MAX_LENGTH);
    }

    void step() {
        Unreadable.unless(++steps <= MAX_STEPS);
    }

    void enter() {
        step();
        Unreadable.unless(++depth <= MAX_DEPTH);
    }

    void leave() {
        depth--;
    }
}
