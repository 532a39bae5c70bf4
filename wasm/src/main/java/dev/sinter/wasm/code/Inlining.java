package dev.sinter.wasm.code;

import java.util.List;

/**
 * Which inlined call each stretch of a function's code came from. No binary holds this: it lets a trap name its call
 * stack after the code has been through the optimiser.
 *
 * @param offsets where the stretches start, ascending, from the start of the code
 * @param locations for each stretch, an index into {@code calls} or {@link #OWN_CODE}
 */
public record Inlining(List<Call> calls, int[] offsets, int[] locations) {
    public static final Inlining NONE = new Inlining(List.of(), new int[0], new int[0]);

    /** The location of what the function itself does. */
    public static final int OWN_CODE = -1;

    /** The caller of a tail call, which has taken the place of the function's own frame. */
    public static final int NO_FRAME = -2;

    /** A call that was inlined, and the location from which it was made. */
    public record Call(String callee, int caller) {}
}
