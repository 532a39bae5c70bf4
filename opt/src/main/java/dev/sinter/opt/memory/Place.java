package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;

/**
 * The bytes that a load or store touches, or a global. They start {@code offset} bytes from a base, which is the sum of
 * an origin, a pointer and an anchor. Only places with the same base can be compared by their offsets.
 *
 * @param owner the {@linkplain Origins origin} that it cannot stray from, or {@link Origins#UNKNOWN}
 * @param origin the same if the offset in it is known, or else {@link Origins#UNKNOWN}
 * @param pointer a value, or {@link Body#NONE}
 * @param anchor the memory and any symbol, as an access's {@link Immediates} hold them; negative for a global
 * @param regions the {@link Regions} that it may lie in
 * @param isSafe whether the access cannot fault
 */
record Place(int owner, int origin, int pointer, long anchor, long offset, int width, long regions, boolean isSafe) {
    boolean hasBaseOf(Place other) {
        return origin == other.origin && pointer == other.pointer && anchor == other.anchor;
    }

    boolean contains(Place other) {
        long distance = other.offset - offset;
        return hasBaseOf(other) && distance >= 0 && distance <= width - other.width;
    }

    /** For places with one base, this holds only while the base keeps its value. */
    boolean mayOverlap(Place other) {
        if (hasBaseOf(other)) {
            // Addresses of 32 bits wrap around.
            int distance = (int) (other.offset - offset);
            return distance < width && distance > -other.width;
        }
        return (regions & other.regions) != 0
                && (owner == other.owner || owner == Origins.UNKNOWN || other.owner == Origins.UNKNOWN);
    }

    boolean isInFrame() {
        return Origins.isLocal(origin);
    }

    boolean isGlobal() {
        return anchor < 0;
    }

    /** The data object that it lies in at a known offset, or a negative number. */
    int object() {
        return origin - 1;
    }
}
