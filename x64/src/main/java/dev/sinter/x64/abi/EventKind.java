package dev.sinter.x64.abi;

/**
 * The kinds of event in a trace, by their ordinals. An event has {@link #BYTES}: the processor's time-stamp counter,
 * and a <em>word</em> of four bytes that has the kind below its subject.
 */
public enum EventKind {
    // The subject is a function.
    ENTRY,
    EXIT,
    TAIL_CALL,

    // The subject is the length of a text that follows, padded to whole events.
    CUSTOM,
    TRAP,

    // These have no subject.
    /** The host calls into compiled code. */
    CALL_IN,
    /** That call is over, and so are any that it left open. */
    CALL_OVER,
    /** An exception ends a call. The subject is the function. */
    UNWIND;

    public static final int BYTES = 12;
    public static final int BITS = 3;
    public static final int MOST_SUBJECTS = 1 << (Integer.SIZE - BITS);

    /** A longer text is cut. */
    public static final int MOST_TEXT_BYTES = 1024;

    /** The fields of a {@linkplain StoreRecord#LOG log}. There is room for an event if the first is below the second. */
    public static final int LOG_CURSOR = 0;

    public static final int LOG_END = 8;

    public boolean isOfFunction() {
        return compareTo(TAIL_CALL) <= 0 || this == UNWIND;
    }

    public int word(int subject) {
        return subject << BITS | ordinal();
    }

    /** How many bytes follow an event for a text of this length. */
    public static int padded(int textBytes) {
        return Math.ceilDiv(textBytes, BYTES) * BYTES;
    }
}
