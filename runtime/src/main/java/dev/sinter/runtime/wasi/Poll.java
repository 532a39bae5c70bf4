package dev.sinter.runtime.wasi;

import static dev.sinter.runtime.wasi.ErrnoException.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for clocks and descriptors. The time cap ends a wait with an error, and the module then traps. */
final class Poll {
    /**
     * @param error one that cannot be waited for is due at once, and its event has this error
     * @param delay the nanoseconds from the start of the call until it is due
     * @param watch its {@code pollfd}
     */
    private record Subscription(
            long userData,
            int type,
            int error,
            long delay,
            @Nullable MemorySegment watch) {}

    private static final int SUBSCRIPTION_BYTES = 48;
    private static final int EVENT_BYTES = 32;
    private static final int MAX_SUBSCRIPTIONS = 4 * DescriptorTable.CAPACITY;
    private static final long NEVER = Long.MAX_VALUE;

    private static final int CLOCK = 0;
    private static final int READ = 1;
    private static final int WRITE = 2;

    private static final int WATCH_BYTES = 8;
    private static final int RETURNED_EVENTS = 6;
    private static final long POLLIN = 1;
    private static final long POLLOUT = 4;
    private static final long POLLERR = 8;
    private static final long POLLHUP = 16;
    private static final long POLLNVAL = 32;
    private static final int FIONREAD = 0x541b;

    private final Session session;
    private final Kernel kernel;
    private final MemorySegment watches;
    private long watchCount;

    private Poll(Session session, Kernel kernel, long capacity) {
        this.session = session;
        this.kernel = kernel;
        this.watches = kernel.allocate(capacity * WATCH_BYTES);
    }

    static void once(Request call) {
        int inputAddress = call.nextInt();
        int outputAddress = call.nextInt();
        long count = call.nextAtMost(MAX_SUBSCRIPTIONS);
        require(count != 0, Errno.EINVAL);
        MemorySegment input = call.region(inputAddress, count * SUBSCRIPTION_BYTES);
        MemorySegment events = call.region(outputAddress, count * EVENT_BYTES);
        MemorySegment result = call.nextRegion(Integer.BYTES);
        Poll poll = new Poll(call.session, call.kernel, count);
        List<Subscription> subscriptions = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            subscriptions.add(poll.subscribe(input.asSlice(i * SUBSCRIPTION_BYTES)));
        }
        Request.putSize(result, poll.awaitEvents(subscriptions, events));
    }

    /** Whether a transfer might block past the time cap, which cannot end the transfer itself. */
    static boolean mayOverrun(Request call, OpenFile file) {
        return file.type != FileType.REGULAR_FILE
                && (file.flags & OpenFile.NONBLOCK) == 0
                && call.session.nanosecondsLeft() != NEVER;
    }

    static void awaitReady(Request call, OpenFile file, boolean reads) {
        // A write may wait thousands of times, so each wait frees its own memory.
        try (Kernel kernel = new Kernel()) {
            Poll poll = new Poll(call.session, kernel, 1);
            MemorySegment watch = poll.watch(file, reads);
            while (watch.get(JAVA_SHORT, RETURNED_EVENTS) == 0) {
                poll.sleep(NEVER);
            }
        }
    }

    private Subscription subscribe(MemorySegment input) {
        long userData = input.get(JAVA_LONG_UNALIGNED, 0);
        int type = Byte.toUnsignedInt(input.get(JAVA_BYTE, 8));
        require(type <= WRITE, Errno.EINVAL);
        try {
            if (type == CLOCK) {
                return new Subscription(userData, type, 0, delay(input.asSlice(16)), null);
            }
            OpenFile file = session.descriptors.get(input.get(JAVA_INT_UNALIGNED, 16));
            file.require(Rights.POLL_FD_READWRITE | (type == READ ? Rights.FD_READ : Rights.FD_WRITE));
            return file.isJavaStream()
                    ? new Subscription(userData, type, 0, 0, null)
                    : new Subscription(userData, type, 0, NEVER, watch(file, type == READ));
        } catch (ErrnoException failure) {
            return new Subscription(userData, type, failure.errno, 0, null);
        }
    }

    private long delay(MemorySegment fields) {
        int clock = fields.get(JAVA_INT_UNALIGNED, 0);
        long timeout = fields.get(JAVA_LONG_UNALIGNED, 8);
        int flags = fields.get(JAVA_SHORT_UNALIGNED, 24);
        require(clock >= 0 && clock <= Clocks.LAST && (flags & ~1) == 0, Errno.EINVAL);
        // Processor time stands still while the module sleeps.
        require(clock <= Clocks.MONOTONIC, Errno.ENOTSUP);
        long origin = flags == 0 ? 0 : Clocks.now(kernel, clock);
        return timeout < 0 ? NEVER : Math.max(0, timeout - origin);
    }

    private MemorySegment watch(OpenFile file, boolean reads) {
        MemorySegment watch = watches.asSlice(watchCount++ * WATCH_BYTES, WATCH_BYTES);
        watch.set(JAVA_LONG, 0, file.host | (reads ? POLLIN : POLLOUT) << 32);
        return watch;
    }

    private long awaitEvents(List<Subscription> subscriptions, MemorySegment events) {
        long delay = NEVER;
        for (Subscription wanted : subscriptions) {
            delay = Math.min(delay, wanted.delay());
        }
        long start = System.nanoTime();
        long elapsed = 0;
        long reported = 0;
        while (reported == 0) {
            sleep(delay - elapsed);
            elapsed = System.nanoTime() - start;
            for (Subscription wanted : subscriptions) {
                reported += report(wanted, elapsed, events.asSlice(reported * EVENT_BYTES)) ? 1 : 0;
            }
        }
        return reported;
    }

    /** May return early. */
    private void sleep(long nanoseconds) {
        long left = session.nanosecondsLeft();
        require(left > 0, Errno.EINTR);
        long timeout = Clocks.timespec(kernel, Math.min(nanoseconds, left));
        long result = kernel.attempt(SystemCall.PPOLL, watches.address(), watchCount, timeout);
        if (result != -Errno.EINTR) {
            ErrnoException.check(result);
        }
    }

    /** Writes the event of a subscription, if it is due. */
    private boolean report(Subscription wanted, long elapsed, MemorySegment event) {
        MemorySegment watch = wanted.watch();
        long ready = watch == null ? 0 : watch.get(JAVA_SHORT, RETURNED_EVENTS);
        if (ready == 0 && elapsed < wanted.delay()) {
            return false;
        }
        Request.put(
                event,
                wanted.userData(),
                Errno.toWasi((ready & POLLNVAL) != 0 ? Errno.EBADF : wanted.error()) | wanted.type() << 16,
                watch != null && (ready & POLLIN) != 0 ? readableBytes(watch.get(JAVA_INT, 0)) : 0,
                (ready & (POLLHUP | POLLERR)) != 0 ? 1 : 0);
        return true;
    }

    private long readableBytes(int host) {
        MemorySegment count = kernel.allocate(Integer.BYTES);
        kernel.attempt(SystemCall.IOCTL, host, FIONREAD, count.address());
        return Math.max(0, count.get(JAVA_INT, 0));
    }
}
