package dev.sinter.x64.image;

import dev.sinter.x64.abi.InstrumentRecord;
import java.util.List;

/**
 * A stretch of an image's code that can be placed apart from the rest, at any multiple of {@link #ALIGNMENT}. It holds
 * whole functions, with their constants and jump tables. The first has the routines and the initialiser too.
 *
 * @param crossings the fields that must then be corrected
 */
public record Partition(int start, int end, List<Crossing> crossings) {
    public static final int ALIGNMENT = 64;

    /** In place of a partition: the {@link InstrumentRecord}, which may be placed apart too. */
    public static final int RECORD = -1;

    /** Four bytes at an offset in the image, which hold the distance from their own partition to a place in another. */
    public record Crossing(int field, int partition) {}

    public int size() {
        return end - start;
    }
}
