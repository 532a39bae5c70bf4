package dev.sinter.opt.egraph;

import dev.sinter.ir.ssa.Constants;
import dev.sinter.opt.Goal;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteWriter;
import java.util.Set;

/** The price by which the e-graph chooses among equal expressions: their bytes, and their time as the goal weighs it. */
final class Costs {
    private static final int BYTE = 16;

    /** The price of a value that is in a local anyway. */
    static final int LOCAL = 2 * BYTE;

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
        if (opcode.has(Traits.CONSTANT)) {
            return BYTE * Constants.size(opcode, immediate);
        }
        int bytes = opcode.prefix() == 0 ? 1 : 1 + ByteWriter.unsignedSize(opcode.code());
        bytes += opcode.immediate() == Immediate.V128_BITS
                ? 2 * Long.BYTES
                : opcode.immediate() == Immediate.LANE ? 1 : 0;
        return BYTE * bytes + cycle * Goal.time(opcode);
    }
}
