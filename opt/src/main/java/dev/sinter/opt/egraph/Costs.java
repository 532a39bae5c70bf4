package dev.sinter.opt.egraph;

import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.opt.Goal;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import java.util.Set;

/** The price by which the e-graph chooses among equal expressions: their bytes, and their time as the goal weighs it. */
final class Costs {
    private static final int BYTE = 16;

    /** The price of a value that is in a local anyway. */
    static final int LOCAL = ByteSizes.LOCAL_ACCESS * BYTE;

    /** More than any usable expression costs, and small enough that three of them add up without overflow. */
    static final int PROHIBITIVE = 1 << 28;

    private final Set<Feature> features;
    private final int cycle;

    Costs(Goal goal) {
        features = goal.features();
        cycle = goal.level().favoursSize() ? 1 : BYTE / 2;
    }

    /** The price of an operation without its operands. */
    int of(Opcode opcode, long immediate) {
        if (!features.contains(opcode.feature())) {
            return PROHIBITIVE;
        }
        return BYTE * ByteSizes.of(opcode, immediate) + cycle * Goal.time(opcode);
    }
}
