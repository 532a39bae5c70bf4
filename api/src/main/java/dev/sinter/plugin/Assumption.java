package dev.sinter.plugin;

/** What compilers promise about a link, and the optimiser relies on. A finished module promises none of it. */
public enum Assumption {
    /** Nothing writes to read-only data. */
    READ_ONLY_DATA,
    /** A {@link Data} is reached only through addresses that are made from its own. */
    DISTINCT_OBJECTS,
    /** A frame is reached only through addresses that its function hands out, and the stack does not overflow. */
    PRIVATE_STACK_FRAME,
    /** The first 1,024 bytes of the first memory hold nothing that the program uses. */
    UNUSED_LOW_MEMORY
}
