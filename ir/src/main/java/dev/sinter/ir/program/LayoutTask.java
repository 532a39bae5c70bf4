package dev.sinter.ir.program;

/** The job of a function that only layout can write. Each touches memory and data segments, and nothing else. */
public enum LayoutTask {
    /** Gives memory its first content, as far as instantiation does not. */
    COPY_DATA,
    /** Drops the passive segments, except for the thread-local one. */
    DROP_DATA,
    /** Copies the first value of the thread-local data to the address that it is passed. */
    COPY_THREAD_DATA
}
