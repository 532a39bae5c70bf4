package dev.sinter.opt.share;

/**
 * Stretches of a {@link Listing} that are the same but for the locals that they use and the values of constants. Each
 * has whole blocks only. It may branch to one outer label, or else leave one value on the stack.
 *
 * @param starts where they start, in rising order; they may overlap
 * @param exit the offset of the first branch to the outer label, or {@link Listing#NONE}
 * @param exitNesting how many of the stretch's blocks are open at that branch
 */
record Repeat(int[] starts, int length, StackEffect effect, int exit, int exitNesting) {
    boolean hasExit() {
        return exit != Listing.NONE;
    }
}
