package dev.sinter.opt.calls;

/**
 * A direct call.
 *
 * @param instruction its number in the caller's freshly lifted body
 * @param loopDepth how many loops are around it
 * @param constantArguments how many of its arguments are constants
 */
record CallSite(int instruction, int callee, int loopDepth, int constantArguments, boolean isTail) {}
