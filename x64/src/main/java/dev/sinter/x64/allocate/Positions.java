package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;
import java.util.Arrays;

/**
 * Numbers the points of a function. Each block has a <em>step</em> for its label, then one for each instruction. A
 * step has two <em>positions</em>: operands are read at the first, and results written at the second.
 */
final class Positions {
    private final MachineFunction code;
    private final int[] blocks;

    Positions(MachineFunction code) {
        this.code = code;
        this.blocks = new int[code.count() + code.blockCount()];
        for (int block = 0; block < code.blockCount(); block++) {
            Arrays.fill(blocks, label(block), terminator(block) + 1, block);
        }
    }

    static int early(int step) {
        return 2 * step;
    }

    static int late(int step) {
        return 2 * step + 1;
    }

    static int stepAt(int position) {
        return position >> 1;
    }

    /** The step of an instruction in a block. */
    static int step(int block, int at) {
        return at + block + 1;
    }

    MachineFunction code() {
        return code;
    }

    int stepCount() {
        return blocks.length;
    }

    int label(int block) {
        return code.start(block) + block;
    }

    int terminator(int block) {
        return code.end(block) + block;
    }

    /** The block's first position. */
    int start(int block) {
        return early(label(block));
    }

    /** The position after the block's last. */
    int end(int block) {
        return early(terminator(block) + 1);
    }

    int block(int step) {
        return blocks[step];
    }

    float frequency(int step) {
        return code.frequency(blocks[step]);
    }
}
