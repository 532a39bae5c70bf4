package dev.sinter.ir.verify;

import dev.sinter.ir.ssa.Body;

/** A body that breaks a rule of the SSA form: a fault in whatever made it, and never in the user's input. */
public final class InvalidBodyException extends IllegalStateException {
    InvalidBodyException(int block, String cause) {
        super("block " + block + ": " + cause);
    }

    InvalidBodyException(Body body, int block, int value, String cause) {
        super("block " + block + ", value " + value + " (" + body.opcode(value) + "): " + cause);
    }
}
