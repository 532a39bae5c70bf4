package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Dominance;
import java.util.Arrays;

/**
 * Dominators of the block that is being filled, known before the graph is whole.
 *
 * <p>Blocks are numbered in the order of the code, and only loops' back edges lead to earlier ones. The open blocks
 * form a chain, each dominating the next. A block that is entered closes all that are later than its first
 * predecessor. Those that are left were open while each of its predecessors was filled, so they dominate it.
 */
final class OpenBlocks implements Dominance {
    private int[] chain = new int[16];
    private boolean[] isOpen = new boolean[16];
    private int length = 1;

    OpenBlocks() {
        isOpen[Body.ENTRY] = true;
    }

    void enter(int block, int firstPredecessor) {
        while (chain[length - 1] > firstPredecessor) {
            isOpen[chain[--length]] = false;
        }
        if (block == isOpen.length) {
            isOpen = Arrays.copyOf(isOpen, 2 * block);
            chain = Arrays.copyOf(chain, 2 * block);
        }
        chain[length++] = block;
        isOpen[block] = true;
    }

    boolean contains(int block) {
        return isOpen[block];
    }

    @Override
    public boolean dominates(int ancestor, int block) {
        return isOpen[ancestor];
    }
}
