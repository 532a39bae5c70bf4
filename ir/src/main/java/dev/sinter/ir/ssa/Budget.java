package dev.sinter.ir.ssa;

/**
 * A limit on the steps that an algorithm may take on one function. Liveness costs variables times blocks at worst, and
 * this keeps the rare function that has very many of both from taking minutes.
 */
public final class Budget {
    /** Thrown where a function is too large to go on with. The function itself is fine, and can stay as it was. */
    public static final class Exhausted extends RuntimeException {
        public Exhausted() {
            super(null, null, false, false);
        }
    }

    private static final long BASE_STEPS = 20_000_000;
    private static final long STEPS_PER_VALUE = 100;

    private long remaining;

    public Budget(Body body) {
        remaining = BASE_STEPS + STEPS_PER_VALUE * body.valueCount();
    }

    public void spend(long steps) {
        remaining -= steps;
        if (remaining < 0) {
            throw new Exhausted();
        }
    }
}
