package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;

/** What {@link TailMerger} knows about a body. It is kept up to date, so that a merge costs no sweep over the rest. */
final class Census {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Dominators dominators;
    private final int originalBlocks;

    // By value.
    private int[] uses;

    /** For an effect or a terminator, the effect before it. Anything that cannot move freely counts as one. */
    private int[] earlierEffects;

    // By block.
    private int[] lengths;
    private int[] predecessorCounts;
    private int[] backEdgeCounts;
    private int[] firstEntrances;

    /** The block itself or, for one that merging made, a block that dominates all of its sources. */
    private int[] origins;

    // By edge. A dropped edge stays in its target's list.
    private int[] nextEntrances;
    private final BitSet dropped = new BitSet();
    private final BitSet retreating = new BitSet();

    Census(Body body) {
        this.body = body;
        ControlFlow flow = body.flow();
        dominators = flow.dominators();
        originalBlocks = body.blockCount();
        uses = Uses.count(body);
        earlierEffects = new int[body.valueCount()];
        lengths = new int[originalBlocks];
        predecessorCounts = new int[originalBlocks];
        backEdgeCounts = new int[originalBlocks];
        firstEntrances = new int[originalBlocks];
        origins = new int[originalBlocks];
        nextEntrances = new int[body.edgeCount()];
        for (int block : flow.order()) {
            survey(block, block);
            for (int p = 0; p < flow.predecessorCount(block); p++) {
                addEntrance(flow.incomingEdge(block, p), flow.isRetreating(flow.incomingEdge(block, p)));
            }
        }
    }

    private void survey(int block, int origin) {
        origins[block] = origin;
        firstEntrances[block] = NONE;
        int effect = NONE;
        for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
            lengths[block] += body.opcode(instruction).has(Traits.CONSTANT) ? 0 : 1;
            if (!body.isMovable(instruction)) {
                earlierEffects[instruction] = effect;
                effect = instruction;
            }
        }
    }

    /** Notes a new block, which holds the tail of two others. */
    void addMerged(int merged, int left, int right) {
        lengths = IntArrays.grow(lengths, merged + 1);
        predecessorCounts = IntArrays.grow(predecessorCounts, merged + 1);
        backEdgeCounts = IntArrays.grow(backEdgeCounts, merged + 1);
        firstEntrances = IntArrays.grow(firstEntrances, merged + 1);
        origins = IntArrays.grow(origins, merged + 1);
        survey(merged, dominators.common(origins[left], origins[right]));
    }

    /** Notes that a block now ends, after the given effect, in a jump to what was its tail. */
    void addHead(int block, int lastEffect, boolean loopsBack) {
        earlierEffects = IntArrays.grow(earlierEffects, body.last(block) + 1);
        earlierEffects[body.last(block)] = lastEffect;
        lengths[block] += 1 - lengths[body.successor(block, 0)];
        addEntrance(body.edge(block, 0), loopsBack);
    }

    /** Notes an edge that is new, or that has left a block which is now unreachable. */
    void addEntrance(int edge, boolean isRetreating) {
        retreating.set(edge, isRetreating);
        backEdgeCounts[body.target(edge)] += isRetreating ? 1 : 0;
        nextEntrances = IntArrays.grow(nextEntrances, edge + 1);
        nextEntrances[edge] = firstEntrances[body.target(edge)];
        firstEntrances[body.target(edge)] = edge;
        predecessorCounts[body.target(edge)]++;
    }

    void drop(int edge) {
        dropped.set(edge);
        backEdgeCounts[body.target(edge)] -= retreating.get(edge) ? 1 : 0;
        predecessorCounts[body.target(edge)]--;
    }

    /** The edges into a block. */
    int[] entrances(int block) {
        int[] edges = new int[predecessorCounts[block]];
        for (int edge = firstEntrances[block], count = 0; count < edges.length; edge = nextEntrances[edge]) {
            if (!dropped.get(edge)) {
                edges[count++] = edge;
            }
        }
        return edges;
    }

    boolean isRetreating(int edge) {
        return retreating.get(edge);
    }

    boolean isHeader(int block) {
        return backEdgeCounts[block] > 0;
    }

    /** Whether the edge is the one way into its target, back edges aside. */
    boolean isOnlyWayIn(int edge) {
        int target = body.target(edge);
        return !retreating.get(edge) && predecessorCounts[target] == backEdgeCounts[target] + 1;
    }

    int uses(int value) {
        return value < uses.length ? uses[value] : 0;
    }

    void addUse(int value) {
        uses = IntArrays.grow(uses, value + 1);
        uses[value]++;
    }

    /** A constant goes with its last use, lest it keep an empty block alive. */
    void removeUse(int value) {
        if (--uses[value] == 0 && body.opcode(value).has(Traits.CONSTANT)) {
            body.remove(value);
        }
    }

    int earlierEffect(int effect) {
        return earlierEffects[effect];
    }

    /** How many instructions a block has, other than constants. */
    int length(int block) {
        return lengths[block];
    }

    int predecessorCount(int block) {
        return predecessorCounts[block];
    }

    /** Whether lowering needs a label to reach the block. */
    boolean isLabelled(int block) {
        return predecessorCounts[block] != 1
                || body.opcode(body.last(body.source(firstEntrances[block]))) == Opcode.SWITCH;
    }

    /** Whether the value is known to be defined on every path to the block. */
    boolean reaches(int value, int block) {
        int home = body.block(value);
        return home < originalBlocks && dominators.dominates(home, origins[block]);
    }
}
