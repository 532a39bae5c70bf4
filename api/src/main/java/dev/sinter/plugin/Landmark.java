package dev.sinter.plugin;

/** An address in a link's first memory that layout decides. */
public enum Landmark {
    /** Where the data starts: {@code __global_base}. */
    DATA_START,
    /** Just past the data: {@code __data_end}. */
    DATA_END,
    /** The stack grows down from {@link #STACK_HIGH} to here. */
    STACK_LOW,
    /** The first value of the stack pointer. */
    STACK_HIGH,
    /** Past both the data and the stack: {@code __heap_base}. */
    HEAP_START
}
