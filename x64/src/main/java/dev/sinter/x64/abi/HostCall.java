package dev.sinter.x64.abi;

/**
 * The frame of {@link Routine#CALL_HOST}, to which {@link StoreRecord#STACK_POINTER} points while the host runs. With
 * it, every value that compiled code will need again is on the store's stack.
 *
 * <p>To pass an exception to a frame, a host puts that frame's registers and landing here, and moves the whole to just
 * below that frame. The routine then returns into the landing.
 */
public final class HostCall {
    /** The callee-saved registers. Like a function's, they lie below the return address in the order of their numbers. */
    public static final int SAVED_REGISTERS = 5;

    /** The first field is the routine's own. */
    public static final int RETURN_ADDRESS = Long.BYTES * (1 + SAVED_REGISTERS);

    public static final int BYTES = RETURN_ADDRESS + Long.BYTES;

    private HostCall() {}
}
