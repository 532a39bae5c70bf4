package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores on several threads, with a memory in common. */
class ThreadsTest {
    private static final ExternType.Memory SHARED = new ExternType.Memory(Size.between(1, 10), true);

    private static final String WORKER = """
            (module
              (import "env" "memory" (memory 1 10 shared))
              (func (export "count") (param i32)
                (loop
                  (drop (i32.atomic.rmw.add (i32.const 16) (i32.const 1)))
                  (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
              (func (export "wait") (param i32 i64) (result i32) (memory.atomic.wait32 (i32.const 0) (local.get 0) (local.get 1)))
              (func (export "wait64") (param i64 i64) (result i32) (memory.atomic.wait64 (i32.const 8) (local.get 0) (local.get 1)))
              (func (export "notify") (param i32 i32) (result i32) (memory.atomic.notify (local.get 0) (local.get 1)))
              (func (export "grow") (result i32) (memory.grow (i32.const 1)))
              (func (export "peek") (param i32) (result i32) (i32.load (local.get 0))))
            """;

    private static Imports importing(Memory memory) {
        return new Imports().add("env", "memory", memory);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsCountAndGrowTogether(boolean isVirtual) throws Exception {
        try (Store owner = new Store();
                CompiledModule module = Modules.compile(WORKER, CompileOptions.DEFAULT.withExplicitBounds(isVirtual));
                ExecutorService threads = Executors.newThreadPerTaskExecutor(
                        (isVirtual ? Thread.ofVirtual() : Thread.ofPlatform()).factory())) {
            Memory memory = owner.newMemory(SHARED);
            Instance observer = owner.instantiate(module, importing(memory));
            Callable<Object> work = () -> {
                try (Instance instance = module.instantiate(importing(memory))) {
                    instance.function("count").call(100_000);
                    Thread.sleep(1);
                    assertTraps(TrapException.Kind.MEMORY_BOUNDS, () -> result(instance, "peek", -4));
                    return result(instance, "grow");
                }
            };
            assertThat(threads.invokeAll(Collections.nCopies(4, work)))
                    .map(Future::resultNow)
                    .containsExactlyInAnyOrder(1, 2, 3, 4);
            assertThat(result(observer, "peek", 16)).isEqualTo(400_000);
            assertThat(result(observer, "peek", 5 * 65_536 - 4)).isEqualTo(0);
        }
    }

    @Test
    void notifyWakesWaitersOnItsAddress() throws Exception {
        try (Store owner = new Store();
                CompiledModule module = Modules.compile(WORKER);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            Imports imports = importing(owner.newMemory(SHARED));
            Instance main = owner.instantiate(module, imports);
            assertThat(result(main, "wait", 1, -1L)).as("not equal").isEqualTo(1);
            assertThat(result(main, "wait64", 1L << 32, -1L)).as("not equal").isEqualTo(1);
            assertThat(result(main, "wait64", 0L, 1000L)).as("timed out").isEqualTo(2);
            assertThat(result(main, "notify", 8, -1)).isEqualTo(0);

            List<Future<Object>> waiters = Stream.generate(() -> threads.submit(() -> {
                        try (Instance instance = module.instantiate(imports)) {
                            return result(instance, "wait", 0, -1L);
                        }
                    }))
                    .limit(3)
                    .toList();
            for (int woken = 0; woken < waiters.size(); Thread.sleep(1)) {
                assertThat(result(main, "notify", 4, -1)).isEqualTo(0);
                int count = (int) result(main, "notify", 0, 1);
                assertThat(count).isLessThan(2);
                woken += count;
            }
            for (Future<Object> waiter : waiters) {
                assertThat(waiter.get()).as("woken").isEqualTo(0);
            }
        }
    }

    @Test
    void anInterruptEndsAWait() {
        try (Store store = new Store()) {
            Instance instance = Modules.instantiate(store, WORKER, importing(store.newMemory(SHARED)));
            Thread.currentThread().interrupt();
            assertTraps(TrapException.Kind.INTERRUPTED, () -> result(instance, "wait", 0, -1L));
            assertThat(Thread.interrupted()).isTrue();
            assertThat(result(instance, "notify", 0, 1)).isEqualTo(0);
        }
    }

    @Test
    void aSharedMemoryLastsAsLongAsItsLastStore() {
        Instance owner =
                Modules.instantiate("(module (memory (export \"memory\") 1 10 shared) (data (i32.const 0) \"*\"))");
        Memory memory = owner.memory("memory");
        try (Instance user = Modules.instantiate(WORKER, importing(memory))) {
            owner.close();
            assertThat(result(user, "grow")).isEqualTo(1);
            assertThat(result(user, "peek", 0)).isEqualTo(42);
            assertThat(memory.segment().byteSize()).isEqualTo(131_072);
        }
        assertThatThrownBy(memory::segment).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> Modules.instantiate(WORKER, importing(memory)))
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    void threadsThatRaceForOneStoreGetItOrAnException() throws Exception {
        String text = """
                (module (global $g (export "calls") (mut i32) (i32.const 0))
                  (func (export "f") (param i64) (result i64) (global.set $g (i32.add (global.get $g) (i32.const 1))) (local.get 0)))
                """;
        AtomicInteger successes = new AtomicInteger();
        try (Instance instance = Modules.instantiate(text);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            WasmFunction function = instance.function("f");
            Callable<Object> race = () -> {
                long id = Thread.currentThread().threadId();
                for (int i = 0; i < 20_000; i++) {
                    try {
                        assertThat(function.call(id)[0]).isEqualTo(id);
                        successes.incrementAndGet();
                    } catch (IllegalStateException e) {
                        assertThat(e).hasMessageStartingWith("the store is in use by");
                    }
                }
                return id;
            };
            for (Future<Object> racer : threads.invokeAll(Collections.nCopies(3, race))) {
                racer.get();
            }
            assertThat(instance.global("calls").get()).isEqualTo(successes.get());
        }
    }
}
