package dev.sinter.cli;

import dev.sinter.cli.generator.RandomModule;
import java.util.BitSet;
import java.util.function.Predicate;

/** A {@link RandomModule}, without the omitted pieces. */
record GeneratedModule(int seed, BitSet omitted) implements FinishedModule {
    GeneratedModule(int seed) {
        this(seed, new BitSet());
    }

    @Override
    public String name() {
        return "module-" + seed;
    }

    @Override
    public byte[] bytes() {
        return new RandomModule(seed, omitted).bytes();
    }

    /** Leaves out ever shorter runs of pieces, for as long as the module still fails. */
    @Override
    public GeneratedModule reduced(Predicate<Campaign.Subject> fails) {
        int pieces = new RandomModule(seed, omitted).pieces();
        GeneratedModule smallest = this;
        for (int length = Integer.highestOneBit(pieces); length > 0; length /= 2) {
            for (int end = pieces; end > 0; end -= length) {
                BitSet fewer = (BitSet) smallest.omitted.clone();
                fewer.set(Math.max(0, end - length), end);
                GeneratedModule candidate = new GeneratedModule(seed, fewer);
                if (!fewer.equals(smallest.omitted) && fails.test(candidate)) {
                    smallest = candidate;
                }
            }
        }
        return smallest;
    }
}
