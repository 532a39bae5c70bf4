package dev.sinter.wasm.validate;

import dev.sinter.wasm.io.InputException;

/**
 * A broken rule of validation. The checks throw it knowing only the cause; the validator that called them knows the
 * place, and turns it into an {@link InputException}.
 */
final class Violation extends RuntimeException {
    private final String reason;

    Violation(String reason) {
        super(reason);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }

    static Violation mismatch(String expected, String found) {
        return new Violation("type mismatch: expected " + expected + ", found " + found);
    }

    /** Checks an unsigned index against the size of its space. */
    static void requireIndex(String space, int index, int size) {
        if (index < 0 || index >= size) {
            throw new Violation("unknown " + space + " " + Integer.toUnsignedString(index));
        }
    }

    /** Checks an unsigned count against a limit that engines have agreed on. */
    static void requireAtMost(String things, int count, int limit) {
        if (count < 0 || count > limit) {
            throw new Violation(Integer.toUnsignedString(count) + " " + things + " are over the limit of " + limit);
        }
    }
}
