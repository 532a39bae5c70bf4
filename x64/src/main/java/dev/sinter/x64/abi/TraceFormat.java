package dev.sinter.x64.abi;

/** The numbers in a trace file, on which its two writers and its reader agree. docs/probes.md describes it. */
public final class TraceFormat {
    public static final String MAGIC = "SNTTRACE";
    public static final int VERSION = 1;

    /** The magic, the version, four zeros, and the two clocks. */
    public static final int HEADER_BYTES = 32;

    /** A chunk's kind and the length of the rest. */
    public static final int CHUNK_HEADER_BYTES = 8;

    // The kinds of chunk.
    public static final int FUNCTIONS = 1;
    public static final int EVENTS = 2;
    public static final int END = 3;

    /** What precedes the events in their chunk: the thread, the flags, and the two clocks. */
    public static final int EVENTS_HEADER_BYTES = 24;

    /** A flag: the thread's events before these were not kept. */
    public static final int AFTER_GAP = 1;

    /** How many events a thread gathers before it writes them. */
    public static final int BUFFERED_EVENTS = 16384;

    // What a flight recorder can be asked to keep for each thread. The least has room for the longest text.
    public static final int FEWEST_KEPT = 100;
    public static final int MOST_KEPT = 1 << 24;

    private TraceFormat() {}
}
