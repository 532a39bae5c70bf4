package dev.sinter.cli.generator;

/**
 * What a module may be made of. Each module leaves some out and has much of others, since what one ingredient does
 * would hide the mistakes made about another: a store in every function, say, those about read-only memory.
 */
enum Ingredient {
    BASICS(1),
    TRAPS(0, 1),
    BRANCHES(0, 1, 1, 3),
    LOOPS(0, 1, 1, 2),
    CALLS(1, 1, 3),
    RECURSION(0, 0, 1),
    INDIRECT_CALLS(0, 1, 2),
    TABLE_WRITES(0, 0, 0, 1),
    HOST(0, 1, 1),
    GLOBALS(0, 1, 3),
    LOADS(0, 1, 1, 3),
    STORES(0, 1, 1, 4),
    BULK_MEMORY(0, 0, 1),
    REPEATS(0, 1, 4),
    WIDE_INTEGERS(0, 1, 1),
    FLOATS(0, 0, 1),
    VECTORS(0, 0, 0, 1),
    ATOMICS(0, 0, 0, 0, 0, 0, 0, 1),
    /** Exceptions and typed references: functions that the optimiser must carry through. */
    CARRIED(0, 0, 0, 0, 1);

    @SuppressWarnings("ImmutableEnumChecker") // Never written.
    private final int[] weights;

    Ingredient(int... weights) {
        this.weights = weights;
    }

    int chooseWeight(Dice dice) {
        return dice.among(weights);
    }
}
