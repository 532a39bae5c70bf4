package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.instantiate;
import static dev.sinter.runtime.Modules.result;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.runtime.compile.Images;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.image.Image;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Closing frees everything, and nothing that is left over can crash. */
class LifetimeTest {
    private static final int ROUNDS = 20;

    private static final String MODULE = """
            (module
              (import "host" "f" (func $f))
              (memory (export "memory") 1)
              (table (export "table") 1 funcref)
              (global (export "global") (mut i32) (i32.const 0))
              (data (i32.const 0) "*")
              (func (export "peek") (param i32) (result i32) (i32.load8_u (local.get 0)))
              (func (export "grow") (result i32) (memory.grow (i32.const 1)))
              (func (export "host") (call $f)))
            """;

    private static Imports calling(Runnable function) {
        return new Imports().function("host", "f", Runnable.class, function);
    }

    @Test
    void segmentsOutliveGrowth() {
        try (Instance instance = instantiate(MODULE, calling(() -> {}))) {
            MemorySegment before = instance.memory("memory").segment();
            assertThat(result(instance, "grow")).isEqualTo(1);
            MemorySegment after = instance.memory("memory").segment();
            before.set(JAVA_BYTE, 1, (byte) 7);
            after.set(JAVA_BYTE, 131_071, (byte) 8);
            assertThat(before.byteSize()).isEqualTo(65_536);
            assertThat(after.byteSize()).isEqualTo(131_072);
            assertThat(result(instance, "peek", 1)).isEqualTo(7);
            assertThat(result(instance, "peek", 131_071)).isEqualTo(8);
        }
    }

    @Test
    void everyUseAfterCloseIsAnException() {
        Instance instance = instantiate(MODULE, calling(() -> {}));
        Memory memory = instance.memory("memory");
        MemorySegment segment = memory.segment();
        Table table = instance.table("table");
        Global global = instance.global("global");
        WasmFunction grow = instance.function("grow");
        instance.close();
        instance.close();
        for (Runnable use : List.<Runnable>of(
                () -> segment.get(JAVA_BYTE, 0),
                memory::segment,
                memory::pages,
                () -> memory.grow(1),
                table::size,
                () -> table.set(0, null),
                global::get,
                () -> global.set(1),
                grow::call,
                () -> instance.function("peek"),
                () -> instance.function("grow"),
                instance::exports,
                instance.store()::timeLeft,
                () -> instance.store().newMemory(new ExternType.Memory(Size.atLeast(1), false)))) {
            assertThatThrownBy(use::run).isInstanceOf(IllegalStateException.class);
        }
        assertThatThrownBy(() -> grow.handle().invoke()).hasMessage("the store is closed");
    }

    @Test
    void instancesOutliveTheirModule() {
        CompiledModule module = Modules.compile(MODULE);
        try (Instance instance = module.instantiate(calling(() -> {}))) {
            module.close();
            module.close();
            assertThat(result(instance, "peek", 0)).isEqualTo(42);
            assertThatThrownBy(() -> module.instantiate(calling(() -> {}))).hasMessage("the module is closed");
        }
    }

    @Test
    void aRunningCallKeepsOthersOutAndTheStoreOpen() {
        List<Runnable> duringCall = new ArrayList<>();
        try (Instance instance =
                instantiate(MODULE, calling(() -> duringCall.removeFirst().run()))) {
            WasmFunction peek = instance.function("peek");
            duringCall.add(() -> {
                assertThatThrownBy(instance::close).hasMessageContaining("cannot be closed while it is in use");
                assertThatThrownBy(CompletableFuture.runAsync(instance::close)::join)
                        .hasMessageContaining("cannot be closed");
                assertThatThrownBy(CompletableFuture.runAsync(() -> peek.call(0))::join)
                        .hasMessageContaining("is in use by");
            });
            instance.function("host").call();
            assertThat(duringCall).isEmpty();
            assertThat(CompletableFuture.supplyAsync(() -> peek.call(0)).join()).containsExactly(42);
        }
    }

    /** A segment that is an argument of a running native call cannot be revoked, so its pages must stay. */
    @Test
    @SuppressWarnings("restricted")
    void aSegmentThatIsLentOutSurvivesClosing() throws Throwable {
        Instance instance = instantiate(MODULE, calling(() -> {}));
        MemorySegment segment = instance.memory("memory").segment();
        Linker linker = Linker.nativeLinker();
        MethodHandle close = MethodHandles.lookup().bind(instance, "close", MethodType.methodType(void.class));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment function = linker.upcallStub(close, FunctionDescriptor.ofVoid(), arena);
            linker.downcallHandle(function, FunctionDescriptor.ofVoid(ValueLayout.ADDRESS))
                    .invokeExact(segment);
        }
        assertThatThrownBy(() -> instance.function("peek")).hasMessage("the store is closed");
        assertThat(segment.get(JAVA_BYTE, 0)).isEqualTo((byte) 42);
    }

    @Test
    void tenThousandInstancesLeaveNothingMapped() throws IOException {
        try (CompiledModule module = Modules.compile(MODULE, CompileOptions.DEFAULT.withInterruptible(true));
                ExecutorService threads = Executors.newFixedThreadPool(4)) {
            assertNoGrowth(() -> churn(module, threads, 10_000 / ROUNDS));
        }
    }

    /** Each instance is made and trapped on one thread, and closed on whichever is free. */
    private static void churn(CompiledModule module, ExecutorService threads, int count) {
        Imports imports = calling(() -> {});
        Caps timed = Caps.DEFAULT.withTime(Duration.ofHours(1));
        for (int done = 0; done < count; done += 100) {
            List<CompletableFuture<Void>> batch = IntStream.range(0, 100)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                                    () -> trapped(module.instantiate(imports, i % 3 == 0 ? timed : Caps.DEFAULT), i),
                                    threads)
                            .thenAcceptAsync(Instance::close, threads))
                    .toList();
            batch.forEach(CompletableFuture::join);
        }
    }

    private static Instance trapped(Instance instance, int number) {
        if (number % 10 == 0) {
            instance.memory("memory").segment().set(JAVA_BYTE, 9, (byte) 1);
        }
        instance.function("host").call();
        assertTraps(
                TrapException.Kind.MEMORY_BOUNDS,
                () -> instance.function("peek").call(-1));
        return instance;
    }

    @Test
    void modulesAndFailedInstancesLeaveNothingMapped() throws IOException {
        Image image = Images.of(
                Source.generated(Modules.assemble(
                        "(module (memory 1) (memory 1) (memory 1 1 shared) (data (i32.const -1) \"*\"))")),
                CompileOptions.DEFAULT.settings(),
                null);
        assertNoGrowth(() -> failToInstantiate(image, 100));
    }

    /** Each memory in turn is the first that does not fit; at last the segment traps. */
    private static void failToInstantiate(Image image, int count) {
        for (int i = 0; i < count; i++) {
            Caps caps = Caps.DEFAULT.withMemoryBytes(i % 4 * 65_536L);
            try (CompiledModule module = Images.load(image)) {
                assertThatThrownBy(() -> module.instantiate(new Imports(), caps))
                        .isInstanceOf(i % 4 == 3 ? TrapException.class : LimitException.class);
            }
        }
    }

    /**
     * A leak shows in every round. What the JVM maps for itself, such as 64 MiB for a new thread's malloc, shows in a
     * few, so most rounds must add not one byte.
     */
    private static void assertNoGrowth(Runnable round) throws IOException {
        List<Mappings> growth = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            Mappings before = Mappings.now();
            round.run();
            growth.add(Mappings.now().minus(before));
        }
        assertThat(growth.stream().filter(added -> added.bytes() > 0 || added.executableBytes() > 0))
                .as("the rounds that mapped more")
                .hasSizeLessThan(ROUNDS / 2);
    }

    /** The bytes that the kernel lists as mapped, and how many of them are executable. */
    private record Mappings(long bytes, long executableBytes) {
        static Mappings now() throws IOException {
            long bytes = 0;
            long executableBytes = 0;
            for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
                String[] fields = line.split("[- ]", 3);
                long size = Long.parseUnsignedLong(fields[1], 16) - Long.parseUnsignedLong(fields[0], 16);
                bytes += size;
                executableBytes += fields[2].startsWith("r-x") ? size : 0;
            }
            return new Mappings(bytes, executableBytes);
        }

        Mappings minus(Mappings other) {
            return new Mappings(bytes - other.bytes, executableBytes - other.executableBytes);
        }
    }
}
