package dev.sinter.cli.generator;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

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
    EXCEPTIONS(0, 0, 0, 0, 1, 2),
    /** The form of the exceptions, if there are any. V8 refuses a module that has both. */
    LEGACY_EXCEPTIONS(0, 1),
    /** Typed references and garbage collection. */
    REFERENCES(0, 0, 0, 0, 1, 2),
    /** The engine runs only one of its compilers, so their results are fixed on one machine. */
    RELAXED_VECTORS(0, 0, 0, 0, 0, 0, 0, 0, 0, 1);

    /** What native code lacks, or may do otherwise than V8. Its host, {@code NativeExports}, must learn what {@code engine.mjs} does for each. */
    static final Set<Ingredient> NOT_NATIVE = Set.of(REFERENCES, RELAXED_VECTORS);

    private static final List<Ingredient> IN_ALL = named("sinter.with");
    private static final List<Ingredient> IN_NONE = named("sinter.without");

    @SuppressWarnings("ImmutableEnumChecker") // Never written.
    private final int[] weights;

    Ingredient(int... weights) {
        this.weights = weights;
    }

    int chooseWeight(Dice dice) {
        int weight = dice.among(weights);
        return IN_NONE.contains(this) ? 0 : IN_ALL.contains(this) ? Math.max(weight, 1) : weight;
    }

    private static List<Ingredient> named(String property) {
        return Arrays.stream(System.getProperty(property, "").split(","))
                .filter(name -> !name.isEmpty())
                .map(name -> valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                .toList();
    }
}
