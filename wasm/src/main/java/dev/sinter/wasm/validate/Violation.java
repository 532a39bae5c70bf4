package dev.sinter.wasm.validate;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Source;

/**
 * A broken rule of validation. The checks throw it knowing only the cause; the validator that called them knows the
 * place, and turns it into an {@link InputException}.
 */
final class Violation extends RuntimeException {
    private final String remedy;

    Violation(String reason) {
        this(reason, Source.REBUILD);
    }

    private Violation(String reason, String remedy) {
        super(reason);
        this.remedy = remedy;
    }

    InputException at(Source source, int offset) {
        return at(source, offset, "");
    }

    /** The prefix goes before the reason. */
    InputException at(Source source, int offset, String prefix) {
        return source.error(offset, prefix + getMessage(), remedy);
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

    static void requireAtMost(String things, long count, long limit) {
        if (count > limit) {
            throw new Violation(InputLimits.excess(things, count, limit), InputLimits.REMEDY);
        }
    }
}
