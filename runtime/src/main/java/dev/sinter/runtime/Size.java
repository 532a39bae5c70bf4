package dev.sinter.runtime;

import java.util.OptionalLong;

/**
 * The limits of a memory in pages, or of a table in elements. Both are unsigned.
 *
 * @param minimum what it starts with, or has now
 * @param maximum what it may grow to
 * @param is64 whether it is indexed with i64 rather than i32
 */
public record Size(long minimum, OptionalLong maximum, boolean is64) {
    /** Checks that the minimum is not above the maximum. */
    public Size {
        if (Long.compareUnsigned(minimum, maximum.orElse(-1)) > 0) {
            throw new IllegalArgumentException("the minimum is above the maximum");
        }
    }

    /** Returns 32-bit limits with no maximum. */
    public static Size atLeast(long minimum) {
        return new Size(minimum, OptionalLong.empty(), false);
    }

    /** Returns 32-bit limits with a maximum. */
    public static Size between(long minimum, long maximum) {
        return new Size(minimum, OptionalLong.of(maximum), false);
    }

    /** The specification's matching of limits. */
    boolean satisfies(Size wanted) {
        return is64 == wanted.is64
                && Long.compareUnsigned(minimum, wanted.minimum) >= 0
                && (wanted.maximum.isEmpty()
                        || (maximum.isPresent()
                                && Long.compareUnsigned(maximum.getAsLong(), wanted.maximum.getAsLong()) <= 0));
    }

    @Override
    public String toString() {
        return (is64 ? "i64 " : "")
                + Long.toUnsignedString(minimum)
                + (maximum.isPresent() ? " " + Long.toUnsignedString(maximum.getAsLong()) : "");
    }
}
