package dev.sinter.x64.select;

import dev.sinter.rules.Selection;
import org.jspecify.annotations.Nullable;

/** The address {@code base + (index << shift) + displacement}, of two operands of a {@link Builder} or fewer. */
record Sum(int base, int index, int shift, long displacement) {
    private static final int ABSENT = Selection.ABSENT;
    private static final int MAX_SHIFT = 3;

    /** This with another sum in the place of its index; null if no instruction has such an address. */
    @Nullable
    Sum withIndex(Sum part) {
        long total = displacement + (part.displacement << shift);
        if (part.base != ABSENT && part.index != ABSENT) {
            return base == ABSENT && shift == 0
                    ? new Sum(part.base, part.index, part.shift, total).ifEncodable()
                    : null;
        }
        return part.index == ABSENT
                ? new Sum(base, part.base, shift, total).ifEncodable()
                : new Sum(base, part.index, shift + part.shift, total).ifEncodable();
    }

    /** Likewise for its base. */
    @Nullable
    Sum withBase(Sum part) {
        return part.index == ABSENT
                ? new Sum(part.base, index, shift, displacement + part.displacement).ifEncodable()
                : null;
    }

    private @Nullable Sum ifEncodable() {
        return shift <= MAX_SHIFT && displacement == (int) displacement && (base != ABSENT || index != ABSENT)
                ? this
                : null;
    }
}
