package dev.sinter.ir.program;

/** What compilers promise about object files, and what a finished module no longer shows. */
public enum Convention {
    /** Nothing writes to a data object that is marked read-only. */
    READ_ONLY_DATA,
    /** An address made from one data object never reaches into another, unless both are retained. */
    DISTINCT_OBJECTS,
    /** A function's frame below the stack pointer is reached only through addresses that the function hands out. */
    PRIVATE_STACK_FRAME
}
