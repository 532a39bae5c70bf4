package dev.sinter.runtime.store;

import dev.sinter.runtime.os.Raw;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** The threads that wait on a memory's addresses. Those on one address wake in the order in which they came. */
final class Waiters {
    private static final int WOKEN = 0;
    private static final int NOT_EQUAL = 1;
    private static final int TIMED_OUT = 2;

    private final ReentrantLock lock = new ReentrantLock();

    /** A waiter has been woken exactly if it is no longer here. */
    private final Map<Long, LinkedHashSet<Condition>> queues = new HashMap<>();

    /** The value is compared under the lock, so no wake-up can fall between that and the wait. */
    int await(long address, long expected, int bytes, long nanoseconds) throws InterruptedException {
        Condition waiter = lock.newCondition();
        lock.lock();
        try {
            if (bytes == Integer.BYTES ? Raw.getInt(address) != (int) expected : Raw.getLong(address) != expected) {
                return NOT_EQUAL;
            }
            LinkedHashSet<Condition> queue = queues.computeIfAbsent(address, _ -> new LinkedHashSet<>());
            queue.add(waiter);
            try {
                while (queue.contains(waiter) && nanoseconds > 0) {
                    nanoseconds = waiter.awaitNanos(nanoseconds);
                }
                return queue.contains(waiter) ? TIMED_OUT : WOKEN;
            } finally {
                if (queue.remove(waiter) && queue.isEmpty()) {
                    queues.remove(address);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns how many it woke. */
    long wake(long address, long count) {
        lock.lock();
        try {
            LinkedHashSet<Condition> queue = queues.get(address);
            long woken = 0;
            for (; queue != null && !queue.isEmpty() && woken < count; woken++) {
                queue.removeFirst().signal();
            }
            if (queue != null && queue.isEmpty()) {
                queues.remove(address);
            }
            return woken;
        } finally {
            lock.unlock();
        }
    }
}
