package dev.sinter.cli;

import dev.sinter.cli.generator.RandomModule;
import java.util.BitSet;
import java.util.function.Predicate;

/** A program from {@link RandomModule}, which can be made smaller by leaving out more of its pieces. */
interface Generated extends Campaign.Subject {
    int seed();

    BitSet omitted();

    RandomModule.Result generate();

    Generated omitting(BitSet pieces);

    /** Leaves out ever shorter runs of pieces, for as long as the program still fails. */
    @Override
    default Generated reduced(Predicate<Campaign.Subject> fails) {
        int pieces = generate().pieces();
        Generated smallest = this;
        for (int length = Integer.highestOneBit(pieces); length > 0; length /= 2) {
            for (int end = pieces; end > 0; end -= length) {
                BitSet more = (BitSet) smallest.omitted().clone();
                more.set(Math.max(0, end - length), end);
                if (!more.equals(smallest.omitted()) && fails.test(omitting(more))) {
                    smallest = omitting(more);
                }
            }
        }
        return smallest;
    }
}
