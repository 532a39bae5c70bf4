package dev.sinter.runtime.trace;

import dev.sinter.runtime.code.CodeRegion;
import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Listing;
import java.nio.ByteBuffer;

/** The processor's time-stamp counter, which compiled code reads too. */
final class Clock {
    private static final long READ = CodeRegion.get().add(Listing.bytes("""
            0f 31         rdtsc
            48 c1 e2 20   shl rdx, 32
            48 09 d0      or rax, rdx
            c3            ret
            """), 0).address();

    private Clock() {}

    static long ticks() {
        return Foreign.call(READ, 0, 0, 0);
    }

    /** Puts the ticks and the nanoseconds of one instant, from which a reader learns the counter's rate. */
    static ByteBuffer putBoth(ByteBuffer out) {
        long ticks;
        long nanoseconds;
        int tries = 0;
        // The first calls take milliseconds to link, and any may be interrupted.
        do {
            nanoseconds = System.nanoTime();
            ticks = ticks();
        } while (System.nanoTime() - nanoseconds > 5_000 && ++tries < 100);
        return out.putLong(ticks).putLong(nanoseconds);
    }
}
