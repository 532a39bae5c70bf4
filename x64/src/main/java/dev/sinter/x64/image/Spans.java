package dev.sinter.x64.image;

import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.x64.abi.HostCall;
import java.util.Arrays;
import java.util.List;

/**
 * What it takes to walk the stack: the code cut into runs, each with one frame size and one chain of inlined functions
 * and lines. A span lasts until the next starts. Frame sizes are exact at every instruction, prologues included.
 *
 * @param starts ascending offsets in the code, from 0
 * @param frameSizes the bytes between rsp and the return address, or {@link #OUTERMOST}
 * @param saved which of the {@link HostCall#SAVED_REGISTERS} the frame holds at a call, as a bit for each
 * @param origins for each span an index into {@code frames} and {@code callers}, or {@link #NONE} in adaptors and routines
 * @param frames the function and line of each origin
 * @param callers the origin that each was inlined into, or {@link #NONE}
 */
public record Spans(
        int[] starts,
        int[] frameSizes,
        int[] saved,
        int[] origins,
        List<SourceFrame> frames,
        int[] callers,
        Landings landings) {
    public static final int NONE = -1;

    /** The size of a frame whose caller is on another stack. A walk ends there. */
    public static final int OUTERMOST = -1;

    /** The span that holds an offset. For a return address, ask about the byte before it. */
    public int find(int offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
