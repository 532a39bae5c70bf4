package dev.sinter.ir.program;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs numbered tasks on several threads, the caller's among them. */
public final class Workers {
    private final AtomicInteger next = new AtomicInteger();
    private final int count;
    private int failedTask = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    private Workers(int count) {
        this.count = count;
    }

    /** As {@link #forEachWithState}, for a task that keeps no state of its own. */
    public static void forEach(int count, int threads, IntConsumer task) {
        forEachWithState(count, threads, () -> task);
    }

    /**
     * Runs tasks 0 to {@code count - 1}, starting them in order. Each thread takes one consumer from the supplier. If
     * tasks fail, this throws what the lowest-numbered of them threw, so the outcome does not depend on the threads.
     */
    public static void forEachWithState(int count, int threads, Supplier<? extends IntConsumer> tasks) {
        Workers workers = new Workers(count);
        List<Thread> others = new ArrayList<>();
        for (int i = 1; i < Math.min(threads, count); i++) {
            IntConsumer task = tasks.get();
            Thread thread = new Thread(() -> workers.work(task), "sinter-worker-" + i);
            thread.start();
            others.add(thread);
        }
        workers.work(tasks.get());
        awaitAll(others);
        if (workers.failure instanceof Error error) {
            throw error;
        }
        if (workers.failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void work(IntConsumer task) {
        for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            try {
                task.accept(index);
            } catch (RuntimeException | Error thrown) {
                fail(index, thrown);
            }
        }
    }

    private synchronized void fail(int index, Throwable thrown) {
        next.set(count);
        if (index < failedTask) {
            failedTask = index;
            failure = thrown;
        }
    }

    /** The tasks write to the program, so they are awaited even through an interrupt. */
    private static void awaitAll(List<Thread> threads) {
        boolean interrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
