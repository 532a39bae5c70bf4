package dev.sinter.x64.image;

import java.util.Arrays;
import java.util.List;

/**
 * What it takes to walk the stack: the code cut into runs, each with one frame size and one chain of inlined functions.
 * A span lasts until the next starts. Frame sizes are exact at every instruction, prologues included.
 *
 * @param starts ascending offsets in the code, from 0
 * @param frameSizes the bytes between rsp and the return address, or {@link #OUTERMOST}
 * @param origins for each span an index into {@code names} and {@code callers}, or {@link #NONE} in adaptors and routines
 * @param names the function of each origin
 * @param callers the origin that each was inlined into, or {@link #NONE}
 */
public record Spans(int[] starts, int[] frameSizes, int[] origins, List<String> names, int[] callers) {
    public static final int NONE = -1;

    /** The size of a frame whose caller is on another stack. A walk ends there. */
    public static final int OUTERMOST = -1;

    /** The span that holds an offset. For a return address, ask about the byte before it. */
    public int find(int offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
