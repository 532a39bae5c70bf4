package dev.sinter.opt.memory;

import dev.sinter.opt.objects.Fields;

/**
 * What a call may do, with all the calls that it makes in turn. The frames that they use on the way do not count.
 *
 * @param reads a set of {@link Regions}, as {@code writes} is
 * @param fields the classes of {@link Fields} that it may write
 * @param mayTrap whether it may trap or throw
 * @param mayDiverge whether it may loop or recurse for ever
 * @param movesStack whether it or a callee may return with the stack pointer changed, as only assembly does
 */
record CallEffect(
        long reads,
        long writes,
        long fields,
        boolean mayTrap,
        boolean mayThrow,
        boolean mayDiverge,
        boolean mayReturn,
        boolean movesStack) {
    /** The host may call back into the program, so nothing is out of its reach. */
    static final CallEffect UNKNOWN =
            new CallEffect(Regions.ALL, Regions.ALL, Fields.ALL, true, true, true, true, false);

    /** Whether the call can go if nothing uses its results. */
    boolean isIdle() {
        return writes == Regions.NONE && !mayTrap && !mayDiverge && !movesStack;
    }
}
