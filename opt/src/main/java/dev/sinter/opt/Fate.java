package dev.sinter.opt;

/** What became of a function. */
public enum Fate {
    /** It has a new body. */
    OPTIMISED,
    /** It is now part of each of its callers. */
    INLINED,
    /** It keeps its input body, because the new one was larger. */
    KEPT,

    /** It exhausted a budget or needed too many locals, and stays as it was. */
    TOO_LARGE
}
