package dev.sinter.x64.abi;

/** The fields of a store. */
public final class StoreRecord {
    /**
     * The host's {@code int host(void *instance, int request)}, which returns a {@link Status}. A request is a {@link
     * Service}, or the index of an imported function among the imported functions. Its values are in the slots.
     */
    public static final int HOST = 0;

    /** Where {@link Routine#ENTER} puts rsp. The host sets it to the top of the stack, aligned to 16 bytes. */
    public static final int STACK_POINTER = 8;

    /** The thread's own rsp, while compiled code runs. */
    public static final int HOST_STACK_POINTER = 16;

    /** After a trap, an address within the instruction that trapped, or that called the routine which did. */
    public static final int TRAP_ADDRESS = 24;

    /** After a trap, rsp at that instruction. The stack above it is intact until the next entry. */
    public static final int TRAP_STACK_POINTER = 32;

    /** Two fields for the host's own use. */
    public static final int OWNER = 40;

    /** Where the running thread's events go, if any instance has probes: the address of its {@link EventKind log}. */
    public static final int LOG = 56;

    /**
     * Values cross between host and code here, from the first slot on: arguments, and then results in their place. Each
     * is in the low bytes of its slot, and the rest is undefined. Compiled functions also pass here what does not fit
     * their registers.
     */
    public static final int SLOTS = 64;

    public static final int SLOT_BYTES = 16;

    /** Engines allow a function 1,000 parameters or results. */
    public static final int SLOT_COUNT = 1000;

    /** The tag of the exception in flight, whose payload is in the slots. A tag is a pointer of the host's choice. */
    public static final int TAG = SLOTS + SLOT_COUNT * SLOT_BYTES;

    /** The {@code exnref} for that exception, or 0 while it has none. */
    public static final int EXCEPTION = TAG + 8;

    /** Where rsp was when that exception last landed, or 0. By this a host knows one that is only being passed on. */
    public static final int LANDED = TAG + 16;

    public static final int BYTES = TAG + 24;

    private StoreRecord() {}
}
