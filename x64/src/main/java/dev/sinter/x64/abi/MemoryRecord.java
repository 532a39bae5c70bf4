package dev.sinter.x64.abi;

/** The fields of a linear memory. The host writes all but {@link #FENCES}. */
public final class MemoryRecord {
    public static final int BASE = 0;

    /** In bytes. */
    public static final int LENGTH = 8;

    /** For the host's own use. */
    public static final int OWNER = 16;

    /**
     * Null, or the address of {@link #FENCE_COUNT} words that the initialiser sets up. Word {@code i} is the length less
     * {@code i + 1}, so that code checks an access with one comparison. To grow the memory, a host first adds to each.
     */
    public static final int FENCES = 24;

    public static final int BYTES = 32;

    public static final int FENCE_COUNT = 512;

    /** What must be reserved for a 32-bit memory with {@link Bounds#GUARD}: any address, plus any offset and width. */
    public static final long GUARDED_BYTES = (8L << 30) + (64 << 10);

    private MemoryRecord() {}
}
