package dev.sinter.runtime.wasi;

import static dev.sinter.runtime.wasi.ErrnoException.require;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** Clocks, and times in both forms: WASI's unsigned nanoseconds, and the host's {@code timespec}. */
final class Clocks {
    /** WASI and Linux number their first four clocks alike. */
    static final int MONOTONIC = 1;

    static final int LAST = 3;

    private static final long NANOSECONDS_PER_SECOND = 1_000_000_000;
    private static final long UTIME_NOW = (1 << 30) - 1;
    private static final long UTIME_OMIT = (1 << 30) - 2;

    private static final int GIVEN = 1;
    private static final int NOW = 2;
    private static final int BOTH = GIVEN | NOW;

    private Clocks() {}

    static void getResolution(Request call) {
        int clock = call.nextAtMost(LAST);
        Request.put(call.nextRegion(Long.BYTES), query(call.kernel, SystemCall.CLOCK_GETRES, clock));
    }

    static void getTime(Request call) {
        int clock = call.nextAtMost(LAST);
        call.nextLong(); // The lag that the module would accept.
        Request.put(call.nextRegion(Long.BYTES), now(call.kernel, clock));
    }

    static long now(Kernel kernel, int clock) {
        return query(kernel, SystemCall.CLOCK_GETTIME, clock);
    }

    private static long query(Kernel kernel, SystemCall query, int clock) {
        MemorySegment time = kernel.allocate(2 * Long.BYTES);
        kernel.run(query, clock, time.address());
        return nanoseconds(time, 0);
    }

    /** Reads a {@code timespec}. One before 1970 becomes 0. */
    static long nanoseconds(MemorySegment structure, long offset) {
        long seconds = structure.get(JAVA_LONG, offset);
        return seconds < 0 ? 0 : seconds * NANOSECONDS_PER_SECOND + structure.get(JAVA_LONG, offset + Long.BYTES);
    }

    /** The address of a {@code timespec}. */
    static long timespec(Kernel kernel, long nanoseconds) {
        return kernel.structure(seconds(nanoseconds), fraction(nanoseconds, GIVEN));
    }

    /**
     * Reads the times of access and modification, and then two flags for each that say how to set it. Returns the
     * address of the pair for {@code utimensat}.
     */
    static long nextTimes(Request call) {
        long accessed = call.nextLong();
        long modified = call.nextLong();
        int flags = call.nextAtMost(BOTH << 2 | BOTH);
        return call.kernel.structure(
                seconds(accessed), fraction(accessed, flags & BOTH), seconds(modified), fraction(modified, flags >> 2));
    }

    private static long seconds(long nanoseconds) {
        return Long.divideUnsigned(nanoseconds, NANOSECONDS_PER_SECOND);
    }

    private static long fraction(long nanoseconds, int choice) {
        require(choice != BOTH, Errno.EINVAL);
        return switch (choice) {
            case GIVEN -> Long.remainderUnsigned(nanoseconds, NANOSECONDS_PER_SECOND);
            case NOW -> UTIME_NOW;
            default -> UTIME_OMIT;
        };
    }
}
