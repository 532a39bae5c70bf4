package dev.sinter.x64.abi;

/**
 * What code asks of its host, besides imported functions. All values have 8 bytes. The first argument of those on a
 * memory is its {@link MemoryRecord}, and an address is an offset that has been checked for bounds and alignment.
 */
public enum Service {
    /** Takes a count of pages. Gives the earlier count, or -1. */
    GROW,
    /** Takes an address in a shared memory, the expected value and a timeout. Gives what the instruction does. */
    WAIT32,
    WAIT64,
    /** Takes an address and a count. Gives how many were woken. */
    NOTIFY,
    /** Leaves the slots alone, and takes an {@link InsertedCall}. */
    INSERTED_CALL,
    /** Takes the exception in flight to the nearest caller that has a landing, as {@link HostCall} says; or fails. */
    THROW,
    /** Leaves the slots alone, and makes sure that the exception in flight has a {@link StoreRecord#EXCEPTION}. */
    CAPTURE,
    /** Takes an {@code exnref} that is not null, and makes that the exception in flight. */
    RESTORE;

    private static final Service[] ALL = values();

    /** The service for a negative request. */
    public static Service of(int request) {
        return ALL[-1 - request];
    }

    public int request() {
        return -1 - ordinal();
    }
}
