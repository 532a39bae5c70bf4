package dev.sinter.x64.abi;

/** The fields of a linear memory. The host writes them all. */
public final class MemoryRecord {
    public static final int BASE = 0;

    /** In bytes. */
    public static final int LENGTH = 8;

    /** For the host's own use. */
    public static final int OWNER = 16;

    public static final int BYTES = 24;

    /** What must be reserved for a 32-bit memory with {@link Bounds#GUARD}: any address, plus any offset and width. */
    public static final long GUARDED_BYTES = (8L << 30) + (64 << 10);

    private MemoryRecord() {}
}
