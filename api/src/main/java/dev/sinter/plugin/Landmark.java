package dev.sinter.plugin;

/** An address in a link's first memory that layout decides. */
public enum Landmark {
    DATA_START,
    DATA_END,
    /** The stack grows down from {@link #STACK_HIGH} to here. */
    STACK_LOW,
    STACK_HIGH,
    HEAP_START
}
