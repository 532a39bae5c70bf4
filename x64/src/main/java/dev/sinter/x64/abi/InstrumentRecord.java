package dev.sinter.x64.abi;

/**
 * The one thing that an instrumented image writes: zeroed memory at a fixed distance from its code, which all its
 * instances share. The host may use the bytes between {@link #HANDLER} and {@link #COUNTERS}.
 */
public final class InstrumentRecord {
    /** Four bytes that are added to each event's word, so that the images of a process number their functions apart. */
    public static final int FIRST_WORD = 0;

    /** If this is not 0, every event goes to the host rather than straight into the log. */
    public static final int HANDLER = 8;

    public static final int COUNTERS = 128;

    /** The record starts at the first multiple of this after the code, since it needs pages of its own. */
    public static final int ALIGNMENT = 4096;

    private InstrumentRecord() {}
}
