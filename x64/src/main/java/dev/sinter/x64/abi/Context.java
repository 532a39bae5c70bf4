package dev.sinter.x64.abi;

/** The fields that every instance has, as offsets from its address. The host writes them all. */
public final class Context {
    /** Code traps when rsp is below this. To interrupt it, a host writes -1 here from another thread. */
    public static final int STACK_LIMIT = -8;

    public static final int STORE = -16;

    /** The address of the image's data. */
    public static final int DATA = -24;

    /** For the host's own use. */
    public static final int OWNER = -32;

    public static final int HEADER_BYTES = 32;

    /** How much stack must remain usable below {@link #STACK_LIMIT}: for unchecked frames, and a signal's handlers. */
    public static final int STACK_SLACK = 64 * 1024;

    private Context() {}
}
