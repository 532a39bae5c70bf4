package dev.sinter.x64.machine;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;

/**
 * The loops of a flow graph, by Havlak's method. A loop is known by its header, the target of an edge that leads back.
 * Any other entry into a cycle is ignored, which can cost a layout some speed and nothing else.
 */
public final class LoopNest {
    private final FlowGraph graph;
    private final boolean[] isHeader;

    /** The header of the innermost loop around each block, not counting the one that it heads. */
    private final int[] parents;

    /** A header around each block, as far out as is known so far; or else the block itself. */
    private final int[] shortcuts;

    private final int[] depths;

    // The edges into each block, as linked lists.
    private final int[] firstEdges;
    private final IntArrayList nextEdges = new IntArrayList();
    private final IntArrayList sources = new IntArrayList();

    public LoopNest(FlowGraph graph) {
        this.graph = graph;
        isHeader = new boolean[graph.blockCount()];
        depths = new int[graph.blockCount()];
        parents = new int[graph.blockCount()];
        Arrays.fill(parents, NONE);
        firstEdges = parents.clone();
        shortcuts = new int[graph.blockCount()];
        for (int block : graph.reversePostorder()) {
            shortcuts[block] = block;
        }
        listEdges();

        IntList preorder = graph.preorder();
        for (int number = preorder.size() - 1; number > 0; number--) {
            if (isHeader[preorder.getInt(number)]) {
                discover(preorder.getInt(number));
            }
        }
        for (int block : graph.reversePostorder()) {
            depths[block] = parents[block] == NONE ? 0 : depths[parents[block]] + 1;
        }
    }

    /** The loops of all the blocks, even of those that only jump. */
    public static LoopNest of(MachineFunction code) {
        return new LoopNest(new FlowGraph(code, /* skipsJumps= */ false));
    }

    /** The header of the loop around the one that a block heads, or {@link MachineFunction#NONE}. */
    public int parent(int header) {
        return parents[header];
    }

    public boolean isHeader(int block) {
        return isHeader[block];
    }

    /** The header of the innermost loop that holds a block, or {@link MachineFunction#NONE}. */
    public int loopOf(int block) {
        return isHeader[block] ? block : parents[block];
    }

    /** How many loops are around a block, not counting the one that it heads. */
    public int depth(int block) {
        return depths[block];
    }

    private void listEdges() {
        for (int block : graph.reversePostorder()) {
            for (int successor : graph.successors(block)) {
                isHeader[successor] |= graph.descendsFrom(block, successor);
                nextEdges.add(firstEdges[successor]);
                firstEdges[successor] = sources.size();
                sources.add(block);
            }
        }
    }

    /** Claims the descendants that reach a header. An inner loop has been claimed, so its header stands for it. */
    private void discover(int header) {
        IntArrayList pending = IntArrayList.of(header);
        while (!pending.isEmpty()) {
            for (int edge = firstEdges[pending.popInt()]; edge != NONE; edge = nextEdges.getInt(edge)) {
                int source = outermost(sources.getInt(edge));
                if (source != header && graph.descendsFrom(source, header)) {
                    shortcuts[source] = header;
                    parents[source] = header;
                    pending.add(source);
                }
            }
        }
    }

    private int outermost(int block) {
        int reached = block;
        while (shortcuts[reached] != reached) {
            shortcuts[reached] = shortcuts[shortcuts[reached]];
            reached = shortcuts[reached];
        }
        return reached;
    }
}
