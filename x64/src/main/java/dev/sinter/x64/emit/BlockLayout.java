package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.x64.machine.FlowGraph;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.LoopNest;
import dev.sinter.x64.machine.MachineFunction;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.Arrays;

/**
 * The order of a function's blocks. A hot block comes after all the hot ones that lead forward to it. Of those that are
 * ready, the one in most loops goes next, which keeps each loop together; then the one that became ready last, which
 * lets a block fall through to its likeliest successor. Innermost loops are then rotated, and cold blocks come last.
 */
final class BlockLayout {
    /** A loop is worth aligning if its header runs this often in a call. */
    private static final float OFTEN = 1;

    private final FlowGraph graph;
    private final LoopNest loops;
    private final int[] order;
    private final int[] loopEnds;
    private int count;

    // A key in the heap is a block's depth, then its position among the arrivals; both negated.
    private final LongHeapPriorityQueue ready = new LongHeapPriorityQueue();
    private final IntArrayList arrivals = new IntArrayList();

    BlockLayout(FlowGraph graph) {
        this.graph = graph;
        loops = new LoopNest(graph);
        order = new int[graph.reversePostorder().length];
        loopEnds = new int[order.length];
        Arrays.fill(loopEnds, NONE);
        placeHotBlocks();
        for (int position = 0; position < count; position++) {
            if (loops.isHeader(order[position])) {
                position = arrangeLoop(position);
            }
        }
        for (int block : graph.reversePostorder()) {
            if (graph.isCold(block)) {
                order[count++] = block;
            }
        }
    }

    int[] order() {
        return order;
    }

    /** If a hot innermost loop starts at a position, that of its last block; otherwise {@link MachineFunction#NONE}. */
    int endOfHotLoop(int position) {
        return loopEnds[position];
    }

    private void placeHotBlocks() {
        int[] awaited = new int[graph.blockCount()];
        for (int block : graph.reversePostorder()) {
            for (int successor : graph.successors(block)) {
                awaited[successor] += isHotAndForward(block, successor) ? 1 : 0;
            }
        }
        arrive(0);
        while (!ready.isEmpty()) {
            int block = arrivals.getInt((int) -ready.dequeueLong());
            order[count++] = block;
            int[] successors = graph.successors(block);
            int likeliest = graph.terminator(block) == Instruction.BRANCH ? graph.likelierSide(block) : 0;
            for (int i = successors.length - 1; i >= 0; i--) {
                int successor = successors[i ^ likeliest];
                if (isHotAndForward(block, successor) && --awaited[successor] == 0) {
                    arrive(successor);
                }
            }
        }
    }

    private boolean isHotAndForward(int source, int target) {
        return !graph.isCold(source) && !graph.isCold(target) && !graph.descendsFrom(source, target);
    }

    private void arrive(int block) {
        ready.enqueue(-((long) loops.depth(block) << Integer.SIZE | arrivals.size()));
        arrivals.add(block);
    }

    /** Rotates and marks the loop that starts at a position, if it is innermost. Returns the last position seen. */
    private int arrangeLoop(int first) {
        int header = order[first];
        int last = first;
        while (last + 1 < count && loops.loopOf(order[last + 1]) == header) {
            last++;
        }
        if (last + 1 < count && loops.depth(order[last + 1]) > loops.depth(header)) {
            return last;
        }
        int bottom = bestBottom(first, last);
        IntArrays.reverse(order, first, bottom + 1);
        IntArrays.reverse(order, bottom + 1, last + 1);
        IntArrays.reverse(order, first, last + 1);
        if (graph.frequency(header) > OFTEN) {
            loopEnds[first] = last;
        }
        return last;
    }

    /**
     * The position of the block that should end a loop. A final jump back disappears if the blocks after the last exit
     * go before the header. The exit's branch is then taken to stay in the loop, which pays unless it is taken much more
     * often than the jump was.
     */
    private int bestBottom(int first, int last) {
        int header = order[first];
        int latch = order[last];
        if (isExit(latch, header) || !leadsTo(latch, header)) {
            return last;
        }
        for (int position = last - 1; position >= first; position--) {
            if (isExit(order[position], header)) {
                return graph.frequency(order[position]) < 1.5f * graph.frequency(latch) ? position : last;
            }
        }
        return last;
    }

    private boolean leadsTo(int block, int target) {
        return graph.terminator(block) != Instruction.SWITCH
                && graph.successors(block).length > 0
                && (graph.successors(block)[0] == target
                        || graph.successors(block)[graph.successors(block).length - 1] == target);
    }

    private boolean isExit(int block, int header) {
        int[] sides = graph.successors(block);
        return graph.terminator(block) == Instruction.BRANCH
                && (isAfter(sides[0], header) || isAfter(sides[1], header));
    }

    private boolean isAfter(int block, int header) {
        return !graph.isCold(block) && loops.loopOf(block) != header;
    }
}
