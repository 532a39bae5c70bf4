package dev.sinter.ir.program;

/** What compilers promise about object files, and what a finished module no longer shows. */
public enum Convention {
    /** Nothing writes to a data object that is marked read-only. */
    READ_ONLY_DATA,
    /** An address made from one data object never reaches into another, unless both are retained. */
    DISTINCT_OBJECTS,
    /**
     * A function's frame below the stack pointer is reached only through addresses that the function hands out. The
     * stack pointer is a multiple of 16, a call leaves it as it was, and the stack does not overflow.
     */
    PRIVATE_STACK_FRAME,
    /** No access reaches the first {@link #LOW_MEMORY_SIZE} bytes of memory 0 through an addition that wraps around. */
    UNUSED_LOW_MEMORY,
    /** Only the module's own code makes, reads or writes its structures and arrays, though others may hold them. */
    CLOSED_WORLD;

    public static final int LOW_MEMORY_SIZE = 1024;
}
