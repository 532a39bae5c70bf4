package dev.sinter.ir.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void runsEachTaskOnce() {
        AtomicIntegerArray runs = new AtomicIntegerArray(1_000);
        Workers.forEach(runs.length(), 4, runs::incrementAndGet);
        assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(1);
    }

    @Test
    void reportsTheLowestFailureEvenIfAHigherOneCameFirst() {
        CompletableFuture<Thread> higher = new CompletableFuture<>();
        assertThatThrownBy(() -> Workers.forEach(2, 2, task -> {
                    if (task == 0) {
                        higher.join();
                    } else {
                        higher.complete(Thread.currentThread());
                    }
                    throw new IllegalStateException("task " + task);
                }))
                .hasMessage("task 0");
    }
}
