package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.LiveBlocks;
import dev.sinter.wasm.code.Traits;
import java.util.Arrays;

/**
 * The positions at which each value that lives in a local must be kept: those on a path from its definition to a use.
 */
final class LiveRanges {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final ControlFlow flow;
    private final Schedule schedule;
    private final Positions[] ranges;
    private final int[] definitions;

    // Each value's uses form a linked list. Index 0 ends a list.

    private final int[] lastUses;
    private int[] earlierUses = new int[64];
    private int[] useBlocks = new int[64];
    private int[] useEnds = new int[64];
    private int useCount = 1;

    // The range under construction: the blocks that it enters, and where it ends in each.

    private final LiveBlocks live;
    private final int[] ends;
    private final int[] buffer;

    private LiveRanges(Body body, Schedule schedule) {
        this.body = body;
        this.flow = body.flow();
        this.schedule = schedule;
        ranges = new Positions[body.valueCount()];
        definitions = new int[body.valueCount()];
        lastUses = new int[body.valueCount()];
        ends = new int[body.blockCount()];
        live = new LiveBlocks(body, new Budget(body));
        buffer = new int[2 * body.blockCount()];
        Arrays.fill(definitions, NONE);
    }

    static LiveRanges compute(Body body, Schedule schedule) {
        LiveRanges result = new LiveRanges(body, schedule);
        for (int block : result.flow.order()) {
            result.collect(block);
        }
        for (int value = 0; value < body.valueCount(); value++) {
            if (result.definitions[value] != NONE) {
                result.ranges[value] = result.rangeOf(value);
            }
        }
        return result;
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
                case Step.SET, Step.TEE -> definitions[schedule.value(position)] = position;
                case Step.GET -> addUse(schedule.value(position), block, position);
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
        live.addWriter(home);
        for (int use = lastUse; use != 0; use = earlierUses[use]) {
            ends[useBlocks[use]] = Math.max(ends[useBlocks[use]], useEnds[use]);
            if (useBlocks[use] != home) {
                live.addReader(useBlocks[use]);
            }
        }
        int count = live.sort();
        for (int i = 0; i < count; i++) {
            outlivePredecessors(live.get(i));
        }
        int size = Positions.append(buffer, 0, start, takeEnd(home));
        for (int i = 0; i < count; i++) {
            size = Positions.append(buffer, size, schedule.entry(live.get(i)), takeEnd(live.get(i)));
        }
        live.clear();
        return Positions.of(Arrays.copyOf(buffer, size));
    }

    private void outlivePredecessors(int block) {
        for (int i = flow.predecessorCount(block) - 1; i >= 0; i--) {
            int predecessor = flow.predecessor(block, i);
            ends[predecessor] = schedule.exit(predecessor) + 1;
        }
    }

    private int takeEnd(int block) {
        int end = ends[block];
        ends[block] = 0;
        return end;
    }
}
