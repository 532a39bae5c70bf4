package dev.sinter.cli.generator;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * The source of all choices. Rolling again from an earlier seed makes the same code again, which is where common
 * subexpressions, shared tails and duplicate functions come from; near-duplicates are replays with a few details changed.
 */
final class Dice {
    /** Few, so that each recurs. */
    private static final int MOTIFS = 3;

    private static final int DETAILS_PER_CHANGE = 12;

    private final SplittableRandom noise;
    private final long firstMotif;
    private SplittableRandom random;
    private boolean changesDetails;

    Dice(long seed) {
        random = new SplittableRandom(seed);
        noise = random.split();
        firstMotif = random.nextLong();
    }

    long bits() {
        return random.nextLong();
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return least + below(most - least + 1);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    int among(int... choices) {
        return choices[below(choices.length)];
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** A choice that an inexact replay may make differently. */
    int detail(int bound) {
        int usual = below(bound);
        return changesDetails && noise.nextInt(DETAILS_PER_CHANGE) == 0 ? noise.nextInt(bound) : usual;
    }

    <T> T detail(List<T> choices) {
        return choices.get(detail(choices.size()));
    }

    <T> T replay(long seed, boolean exactly, Supplier<T> maker) {
        SplittableRandom outer = random;
        boolean outerChanges = changesDetails;
        random = new SplittableRandom(seed);
        changesDetails |= !exactly;
        T made = maker.get();
        random = outer;
        changesDetails = outerChanges;
        return made;
    }

    /** Makes something that is likely to be elsewhere in the module too. */
    <T> T motif(Supplier<T> maker) {
        return replay(firstMotif + below(MOTIFS), !oneIn(4), maker);
    }
}
