package dev.sinter.ir.program;

/** An address in memory 0, which stays symbolic until layout. */
public sealed interface DataSymbol {
    String name();

    /** The {@code size} bytes at {@code offset} in the data object at index {@code object}. */
    record InObject(String name, int object, long offset, long size) implements DataSymbol {}

    /** How far a place in a thread-local object lies from the start of each thread's data. Only DWARF needs it. */
    record ThreadOffset(String name, int object, long offset) implements DataSymbol {}

    /** A number that layout does not change. An undefined weak symbol, even a function, is the number 0. */
    record Absolute(String name, long address) implements DataSymbol {}

    /** The start or the end of an output section. */
    record Boundary(String name, String section, boolean isEnd) implements DataSymbol {}

    record ByLayout(String name, Landmark landmark) implements DataSymbol {}

    /** The addresses and sizes that describe a layout. */
    enum Landmark {
        DATA_START,
        DATA_END,
        STACK_LOW,
        STACK_HIGH,
        HEAP_START,
        HEAP_END,
        /** The first thread's copy of the thread-local data. */
        THREAD_DATA_START,
        THREAD_DATA_SIZE,
        THREAD_DATA_ALIGNMENT,
        /** The word by which threads agree on which of them initialises a shared memory. */
        INITIALISATION_FLAG
    }
}
