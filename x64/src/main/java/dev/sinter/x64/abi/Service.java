package dev.sinter.x64.abi;

/**
 * What code asks of its host, besides imported functions. The first argument is a {@link MemoryRecord}, and all values
 * have 8 bytes. An address is an offset that has been checked for bounds and alignment.
 */
public enum Service {
    /** Takes a count of pages. Gives the earlier count, or -1. */
    GROW,
    /** Takes an address in a shared memory, the expected value and a timeout. Gives what the instruction does. */
    WAIT32,
    WAIT64,
    /** Takes an address and a count. Gives how many were woken. */
    NOTIFY;

    private static final Service[] ALL = values();

    /** The service for a negative request. */
    public static Service of(int request) {
        return ALL[-1 - request];
    }

    public int request() {
        return -1 - ordinal();
    }
}
