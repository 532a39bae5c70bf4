package dev.sinter.runtime.store;

import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.Context;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A store's time cap. When a call runs out of time, every instance's stack limit is raised until that call ends, so the
 * next poll traps, and catching the trap in a host function gains nothing.
 *
 * <p>A call only notes when it began. At most one check is pending, and one that comes too early plans the next.
 */
final class Alarm implements Runnable {
    private static final ScheduledThreadPoolExecutor TIMER = newTimer();

    private final long cap;
    private final long stackLimit;
    private final LongArrayList instances = new LongArrayList();

    private boolean isRunning;
    private long startTime;
    private volatile boolean hasRung;
    private @Nullable Future<?> check;

    Alarm(Duration cap, long stackLimit) {
        this.cap = TimeUnit.NANOSECONDS.convert(cap);
        this.stackLimit = stackLimit;
    }

    private static ScheduledThreadPoolExecutor newTimer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name("sinter-alarm").daemon().factory());
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    synchronized void watch(long instance) {
        instances.add(instance);
        if (hasRung) {
            setLimits(-1);
        }
    }

    /** Returns what to pass to {@link #stop}: whether this call is not within another. */
    synchronized boolean start() {
        if (isRunning) {
            return false;
        }
        startTime = System.nanoTime();
        if (check == null) {
            check = TIMER.schedule(this, cap, TimeUnit.NANOSECONDS);
        }
        isRunning = true;
        return true;
    }

    synchronized void stop(boolean isOutermost) {
        if (isOutermost) {
            isRunning = false;
            if (hasRung) {
                hasRung = false;
                setLimits(stackLimit);
            }
        }
    }

    /** Whoever first sees that the time is up rings. */
    synchronized long nanosecondsLeft() {
        long left = isRunning ? cap - (System.nanoTime() - startTime) : cap;
        if (left <= 0) {
            hasRung = true;
            setLimits(-1);
        }
        return Math.max(0, left);
    }

    boolean hasRung() {
        return hasRung;
    }

    @Override
    public synchronized void run() {
        check = null;
        if (!isRunning) {
            return;
        }
        long left = nanosecondsLeft();
        if (left > 0) {
            check = TIMER.schedule(this, left, TimeUnit.NANOSECONDS);
        }
    }

    synchronized void cancel() {
        isRunning = false;
        if (check != null) {
            check.cancel(false);
        }
    }

    private void setLimits(long limit) {
        for (int i = 0; i < instances.size(); i++) {
            Raw.putLong(instances.getLong(i) + Context.STACK_LIMIT, limit);
        }
    }
}
