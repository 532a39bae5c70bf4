package dev.sinter.x64.image;

import java.util.Arrays;

/**
 * Where an exception goes on, for each call that has a handler.
 *
 * @param returns the offsets to which those calls return, ascending
 * @param targets the offset of each one's landing, which expects the stack and the callee-saved registers as a return
 *     would leave them
 */
public record Landings(int[] returns, int[] targets) {
    /** The landing for the offset of a return address, or {@link Spans#NONE}. */
    public int find(int returnOffset) {
        int found = Arrays.binarySearch(returns, returnOffset);
        return found < 0 ? Spans.NONE : targets[found];
    }
}
