package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;
import java.util.Arrays;

/**
 * A part of a web's life that has one place: a register, or else the stack.
 *
 * <p>A web passes from one interval to another only between two steps of a block. So on every edge it is in the same
 * interval at both ends, and edges need no moves but those of their arguments.
 */
final class Interval {
    /** Keeps very short intervals from outweighing all others. */
    private static final int LENGTH_BIAS = 50;

    private static final long[] NO_USES = {};

    final Web web;
    final Ranges ranges;
    private long[] uses = NO_USES;
    private int useCount;

    /** How many times the web was split to make this. */
    final int generation;

    int register = MachineFunction.NONE;

    /** What a register saves here for each position that it is taken. Only a heavier interval may evict this one. */
    float weight;

    /** The order of the queue, lowest first. */
    long rank;

    /** Whether the interval has failed once to find a register, and will be split if it does again. */
    boolean isDeferred;

    /** Whether other intervals have taken this one's place. */
    boolean isSplit;

    /** Whether the value may be newer here than on the stack. */
    boolean isDirty;

    Interval(Web web, Ranges ranges, int generation) {
        this.web = web;
        this.ranges = ranges;
        this.generation = generation;
    }

    int useCount() {
        return useCount;
    }

    long use(int index) {
        return uses[index];
    }

    int step(int use) {
        return Use.step(uses[use]);
    }

    /** Adds a use that is no earlier than the others. */
    void addUse(long use) {
        if (useCount > 0 && step(useCount - 1) == Use.step(use)) {
            uses[useCount - 1] = Use.merge(uses[useCount - 1], use);
            return;
        }
        if (useCount == uses.length) {
            uses = Arrays.copyOf(uses, 2 * useCount + 2);
        }
        uses[useCount++] = use;
    }

    /** Whether the interval is within one step, and so cannot be split. */
    boolean isMinimal() {
        return Positions.stepAt(ranges.start()) == Positions.stepAt(ranges.end() - 1);
    }

    boolean isInOneBlock(Positions positions) {
        return ranges.end() <= positions.end(positions.block(Positions.stepAt(ranges.start())));
    }

    void weigh(Positions positions) {
        if (isMinimal() && useCount == 1 && Use.has(uses[0], Use.NEEDS_REGISTER)) {
            weight = Float.POSITIVE_INFINITY;
            return;
        }
        float saving = 0;
        for (int i = 0; i < useCount; i++) {
            saving += Use.saving(uses[i]) * positions.frequency(step(i));
        }
        weight = (web.isRecomputed() ? saving / 2 : saving) / (ranges.length() + LENGTH_BIAS);
    }
}
