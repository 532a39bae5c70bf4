package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.runtime.os.Foreign;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM's own uses of SIGSEGV go on working beside the runtime's. */
class SignalsTest {
    private static final String PEEK = """
            (module (memory 1) (func (export "peek") (param i32) (result i32) (i32.load (local.get 0))))
            """;

    /** The interpreter and compiled code alike find null, the end of the stack and a safepoint by faulting. */
    @Test
    void theJvmKeepsItsFaultsWhileOtherThreadsTrap() throws Exception {
        AtomicBoolean isDone = new AtomicBoolean();
        try (CompiledModule module = Modules.compile(PEEK);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> others = List.of(
                    threads.submit(() -> trapUntil(isDone, module)),
                    threads.submit(() -> trapUntil(isDone, module)),
                    threads.submit(() -> spinUntil(isDone)));
            try {
                for (int round = 0; round < 10; round++) {
                    assertThat(countNulls()).isEqualTo(100);
                    assertThatThrownBy(() -> descend(1)).isInstanceOf(StackOverflowError.class);
                    assertThat(Thread.getAllStackTraces()).hasSizeGreaterThan(others.size());
                }
                System.gc();
            } finally {
                isDone.set(true);
            }
            for (Future<?> other : others) {
                other.get();
            }
        }
    }

    private static void trapUntil(AtomicBoolean isDone, CompiledModule module) {
        try (Instance instance = module.instantiate(new Imports())) {
            do {
                assertTraps(
                        TrapException.Kind.MEMORY_BOUNDS,
                        () -> instance.function("peek").call(65_536));
            } while (!isDone.get());
        }
    }

    /** Once compiled, this loop stops for a safepoint only by faulting on the polling page. */
    private static void spinUntil(AtomicBoolean isDone) {
        while (!isDone.get()) {
            Thread.onSpinWait();
        }
    }

    private static int countNulls() {
        int[][] arrays = new int[100_000][];
        Arrays.setAll(arrays, i -> i % 1000 == 999 ? null : new int[0]);
        int nulls = 0;
        for (int[] array : arrays) {
            try {
                nulls += array.length;
            } catch (NullPointerException e) {
                nulls++;
            }
        }
        return nulls;
    }

    private static int descend(int step) {
        return step == 0 ? 0 : 1 + descend(step);
    }

    /** Crashes in a host function, by asking the C library for the length of a string at address 1. */
    static final class Crash {
        private Crash() {}

        public static void main(String[] arguments) throws IOException {
            Imports imports = new Imports()
                    .function("host", "f", Runnable.class, () -> Foreign.call(Foreign.find("strlen"), 1, 0, 0));
            CompiledModule.compile(Path.of(arguments[0])).instantiate(imports);
        }
    }

    @Test
    void aFaultInOtherNativeCodeIsStillTheJvmsToReport(@TempDir Path folder) throws Exception {
        Path module = Files.write(
                folder.resolve("start.wasm"), Modules.assemble("(module (import \"host\" \"f\" (func)) (start 0))"));
        assertThat(Jdk.run(
                        folder,
                        "-XX:-CreateCoredumpOnCrash",
                        "-cp",
                        Jdk.CLASS_PATH,
                        Crash.class.getName(),
                        module.toString()))
                .contains("A fatal error has been detected by the Java Runtime Environment", "SIGSEGV");
    }
}
