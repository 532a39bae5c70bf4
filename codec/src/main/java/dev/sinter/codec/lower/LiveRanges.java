package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Traits;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The positions at which each value that lives in a local must be kept: those on a path from its definition to a use.
 * They are found by walking backwards from the uses, so the work is proportional to the ranges themselves.
 */
final class LiveRanges {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final ControlFlow flow;
    private final Schedule schedule;
    private final Budget budget;
    private final Positions[] ranges;
    private final int[] definitions;

    // Each value's uses form a linked list. Index 0 ends a list.

    private final int[] lastUses;
    private int[] earlierUses = new int[64];
    private int[] useBlocks = new int[64];
    private int[] useEnds = new int[64];
    private int useCount = 1;

    // The range under construction: the ranks of the blocks that it touches, and where it ends in each.

    private final BitSet ranks = new BitSet();
    private final int[] ends;
    private final int[] pending;
    private final int[] buffer;

    private LiveRanges(Body body, Schedule schedule) {
        this.body = body;
        this.flow = body.flow();
        this.schedule = schedule;
        budget = new Budget(body);
        ranges = new Positions[body.valueCount()];
        definitions = new int[body.valueCount()];
        lastUses = new int[body.valueCount()];
        ends = new int[body.blockCount()];
        pending = new int[body.blockCount()];
        buffer = new int[2 * body.blockCount()];
        Arrays.fill(definitions, NONE);
    }

    static LiveRanges compute(Body body, Schedule schedule) {
        LiveRanges live = new LiveRanges(body, schedule);
        for (int block : live.flow.order()) {
            live.collect(block);
        }
        for (int value = 0; value < body.valueCount(); value++) {
            if (live.definitions[value] != NONE) {
                live.ranges[value] = live.rangeOf(value);
            }
        }
        return live;
    }

    /** Each value's range; null for one that needs no local. */
    Positions[] ranges() {
        return ranges;
    }

    /** The position of the step that sets or tees the value, or of its block's entry for a parameter. */
    int definition(int value) {
        return definitions[value];
    }

    private void collect(int block) {
        for (int i = 0; i < body.parameterCount(block); i++) {
            definitions[body.parameter(block, i)] = schedule.entry(block);
        }
        for (int position = schedule.entry(block); position < schedule.exit(block); position++) {
            switch (schedule.kind(position)) {
                case Schedule.SET, Schedule.TEE -> definitions[schedule.value(position)] = position;
                case Schedule.GET -> addUse(schedule.value(position), block, position);
                default -> {}
            }
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                if (!body.opcode(body.argument(edge, i)).has(Traits.CONSTANT)) {
                    addUse(body.argument(edge, i), block, schedule.exit(block) + 1);
                }
            }
        }
    }

    private void addUse(int value, int block, int end) {
        if (useCount == useEnds.length) {
            earlierUses = Arrays.copyOf(earlierUses, 2 * useCount);
            useBlocks = Arrays.copyOf(useBlocks, 2 * useCount);
            useEnds = Arrays.copyOf(useEnds, 2 * useCount);
        }
        earlierUses[useCount] = lastUses[value];
        useBlocks[useCount] = block;
        useEnds[useCount] = end;
        lastUses[value] = useCount++;
    }

    private Positions rangeOf(int value) {
        int home = body.block(value);
        int start = definitions[value];
        int lastUse = lastUses[value];
        if (lastUse == 0 || useBlocks[lastUse] == home) {
            return Positions.of(start, lastUse == 0 ? start + 1 : useEnds[lastUse]);
        }
        ranks.set(flow.rank(home));
        for (int use = lastUse; use != 0; use = earlierUses[use]) {
            extend(useBlocks[use], useEnds[use]);
        }
        int size = 0;
        for (int rank = flow.rank(home); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
            int block = flow.order()[rank];
            size = Positions.append(buffer, size, block == home ? start : schedule.entry(block), ends[block]);
            ends[block] = 0;
        }
        ranks.clear();
        return Positions.of(Arrays.copyOf(buffer, size));
    }

    private void extend(int user, int end) {
        ends[user] = Math.max(ends[user], end);
        if (ranks.get(flow.rank(user))) {
            return;
        }
        ranks.set(flow.rank(user));
        pending[0] = user;
        for (int count = 1; count > 0; ) {
            int block = pending[--count];
            budget.spend(flow.predecessorCount(block));
            for (int i = flow.predecessorCount(block) - 1; i >= 0; i--) {
                int predecessor = flow.predecessor(block, i);
                ends[predecessor] = schedule.exit(predecessor) + 1;
                if (!ranks.get(flow.rank(predecessor))) {
                    ranks.set(flow.rank(predecessor));
                    pending[count++] = predecessor;
                }
            }
        }
    }
}
