package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * Blocks that may share a tail, in lists of those that have the same successors. Each list is sorted so that blocks
 * which end alike are neighbours. A candidate is known by its place, whose block changes as it merges.
 */
final class Candidates {
    private static final int NONE = Body.NONE;

    /** How many of a block's last effects decide its neighbours, and the bits that each contributes. */
    private static final int EFFECTS_SORTED = 5;

    private static final int BITS_PER_EFFECT = 10;

    private final Body body;
    private final Census census;
    private final int[] blocks;
    private final int[] nexts;
    private final int[] previouses;

    Candidates(Body body, Census census, int[] unsorted) {
        this.body = body;
        this.census = census;
        int count = unsorted.length;
        long[] exits = new long[count];
        long[] shapes = new long[count];
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            exits[i] = exitsOf(unsorted[i]);
            shapes[i] = shapeOf(unsorted[i]);
            order[i] = i;
        }
        IntArrays.mergeSort(
                order,
                (one, other) -> exits[one] != exits[other]
                        ? Long.compare(exits[one], exits[other])
                        : Long.compare(shapes[one], shapes[other]));
        blocks = new int[count];
        nexts = new int[count];
        previouses = new int[count];
        for (int place = 0; place < count; place++) {
            long own = exits[order[place]];
            blocks[place] = unsorted[order[place]];
            previouses[place] = place > 0 && exits[order[place - 1]] == own ? place - 1 : NONE;
            nexts[place] = place + 1 < count && exits[order[place + 1]] == own ? place + 1 : NONE;
        }
    }

    /**
     * A number that two blocks share just if they have the same successors, in the same directions. The one way into a
     * loop goes with its back edges.
     */
    private long exitsOf(int block) {
        Opcode terminator = body.opcode(body.last(block));
        if (terminator == Opcode.SWITCH || terminator.isTryCall() || Handlers.innermost(body, block) != NONE) {
            return ~block;
        }
        long exits = 0;
        for (int i = 0; i < body.successorCount(block); i++) {
            int edge = body.edge(block, i);
            boolean goesWithBackEdges = census.isRetreating(edge) || census.isOnlyWayIn(edge);
            exits = (exits << Integer.SIZE) + 2L * body.target(edge) + (goesWithBackEdges ? 1 : 0);
        }
        return exits;
    }

    /** Hashes of the last effects, the very last in the highest bits, and then one of all their constant operands. */
    private long shapeOf(int block) {
        long shape = 0;
        int constants = 0;
        int effect = body.last(block);
        for (int count = 0; count < EFFECTS_SORTED; count++) {
            shape <<= BITS_PER_EFFECT;
            if (effect != NONE) {
                shape |= topBits(Likeness.hash(body, effect));
                for (int i = 0; i < body.operandCount(effect); i++) {
                    int operand = body.operand(effect, i);
                    constants = 31 * constants
                            + (body.opcode(operand).has(Traits.CONSTANT) ? Likeness.hash(body, operand) : 0);
                }
                effect = census.earlierEffect(effect);
            }
        }
        return shape << BITS_PER_EFFECT | topBits(constants);
    }

    private static int topBits(int hash) {
        return hash >>> (Integer.SIZE - BITS_PER_EFFECT);
    }

    int size() {
        return blocks.length;
    }

    /** The block in a place, or NONE once it has merged into another. */
    int block(int place) {
        return blocks[place];
    }

    /** The next or previous place in the same list, or NONE. */
    int neighbour(int place, boolean isNext) {
        return isNext ? nexts[place] : previouses[place];
    }

    /** Puts a block in one place, for the two that it stands for, and closes the other. */
    void replace(int kept, int closed, int block) {
        blocks[kept] = block;
        blocks[closed] = NONE;
        if (nexts[closed] != NONE) {
            previouses[nexts[closed]] = previouses[closed];
        }
        if (previouses[closed] != NONE) {
            nexts[previouses[closed]] = nexts[closed];
        }
    }
}
