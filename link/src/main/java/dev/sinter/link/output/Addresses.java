package dev.sinter.link.output;

/**
 * The numbers that layout has chosen. Nothing writes to the arrays.
 *
 * @param data the address of each data symbol
 * @param slots each function's slot in the indirect function table, if its address is taken
 * @param tableBase the first slot in use
 * @param threadBase the address of the first thread's copy of the thread-local data
 */
public record Addresses(long[] data, int[] slots, int tableBase, long threadBase) {
    /** For a finished module, whose addresses are plain numbers already. */
    static final Addresses NONE = new Addresses(new long[0], new int[0], 0, 0);
}
