package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteWriter;

/** About how many bytes lowering will spend on instructions and on the control flow around them. */
final class Prices {
    static final int LOCAL = ByteSizes.LOCAL_ACCESS;

    /** A {@code block} or {@code if}, with its {@code end}. */
    static final int LABEL = 3;

    /** A {@code br} or {@code br_if}. */
    static final int BRANCH = 2;

    /** A {@code local.set}, on average: a constant argument may be zero, be set once for several edges, or be a result. */
    static final int CONSTANT_PASSED = 1;

    /** Functions are renumbered later, and most then have an index of two bytes. */
    private static final int CALL = 3;

    private Prices() {}

    /** An instruction that has no edges, without its operands. */
    static int of(Body body, int instruction) {
        Opcode opcode = body.opcode(instruction);
        long immediate = body.immediate(instruction);
        if (opcode == Opcode.RESULT) {
            return LOCAL;
        }
        return switch (opcode.immediate()) {
            case FUNCTION, TYPE_AND_TABLE -> CALL;
            case ACCESS -> {
                boolean isSymbolic = Immediates.symbol(body.extra(instruction)) != Immediates.NO_SYMBOL;
                // A zero stands for the alignment.
                yield ByteSizes.of(opcode, 0)
                        + (isSymbolic ? ByteSizes.DATA_ADDRESS : ByteWriter.unsignedSize(immediate));
            }
            default -> ByteSizes.of(opcode, immediate);
        };
    }

    /** Putting a value on the stack that is not computed on the spot. */
    static int push(Body body, int value) {
        return body.opcode(value).has(Traits.CONSTANT) ? of(body, value) : LOCAL;
    }
}
