package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.api.Level;
import dev.sinter.runtime.CompileOptions;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.ProbeOptions;
import dev.sinter.runtime.Probes;
import dev.sinter.runtime.Trace;
import dev.sinter.runtime.TrapException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Probes as hosts in Java and in C switch them. */
class ProbesTest {
    private static final int CYCLES = 100_000;
    private static final int RESULT = 141;
    private static final Imports HOST =
            new Imports().function("host", "twice", IntUnaryOperator.class, value -> 2 * value);
    private static final ProbeOptions ALL = ProbeOptions.DEFAULT.withThreshold(0);

    private static Workspace here;
    private static Path module;

    /** Counts events by kind and name. */
    private static final class Tally implements Probes.Handler {
        final Map<String, Integer> counts = new ConcurrentHashMap<>();

        @Override
        public void handle(Probes.Event event, String function) {
            counts.merge(event + " " + function, 1, Integer::sum);
        }

        @Override
        public void custom(byte[] text) {
            counts.merge("'" + new String(text, StandardCharsets.UTF_8) + "'", 1, Integer::sum);
        }
    }

    @BeforeAll
    static void assemble(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        module = here.assemble("work.wasm", Files.readString(Meddling.SOURCES.resolve("work.wat")));
    }

    private static CompiledModule compile(ProbeOptions probes) throws IOException {
        return CompiledModule.compile(
                module, CompileOptions.DEFAULT.withLevel(Level.O3).withProbes(probes));
    }

    @Test
    void aHandlerHearsOfEveryCallWhileItsProbesAreOn() throws IOException {
        Tally tally = new Tally();
        try (CompiledModule compiled = compile(ALL);
                Instance instance = compiled.instantiate(HOST)) {
            Probes probes = compiled.probes();
            probes.setHandler(tally);
            instance.function("work").call();
            assertThat(tally.counts).isEmpty();

            probes.setEnabled(true);
            probes.setEnabled("fib", false);
            assertThat(List.of(probes.isEnabled("fib"), probes.isEnabled("odd")))
                    .containsExactly(false, true);
            assertThat(instance.function("work").call()).containsExactly(RESULT);
            assertThatThrownBy(() -> instance.function("fail").call(1)).isInstanceOf(TrapException.class);
        }
        assertThat(new TreeMap<>(tally.counts))
                .hasToString("{''=1, 'begun'=1, ENTRY divide=1, ENTRY even=5, ENTRY fail=1,"
                        + " ENTRY host.twice=1, ENTRY odd=4, ENTRY unused_result=1, ENTRY work=1, EXIT even=1, EXIT host.twice=1,"
                        + " EXIT unused_result=1, EXIT work=1, TAIL_CALL even=4, TAIL_CALL odd=4}");
    }

    static Stream<Arguments> choices() {
        return Stream.of(
                Arguments.of(ProbeOptions.DEFAULT, "sinter.event host.twice fib"),
                Arguments.of(ProbeOptions.DEFAULT.withThreshold(25), "sinter.event host.twice fib even work"),
                Arguments.of(
                        ProbeOptions.DEFAULT.withOnly("?dd", "*i*d*").withExcept("host.*"), "sinter.event odd divide"),
                Arguments.of(ALL.withExcept("*e*", "f*l"), "fib odd work"));
    }

    @ParameterizedTest
    @MethodSource("choices")
    void functionsAreChosenBySizeAndNameEvenThroughTheCache(ProbeOptions options, String names) throws IOException {
        for (int turn = 0; turn < 2; turn++) {
            CompileOptions cached = CompileOptions.DEFAULT.withProbes(options).withCache(here.file("cache"));
            try (CompiledModule compiled = CompiledModule.compile(module, cached);
                    Instance instance = compiled.instantiate(HOST)) {
                assertThat(compiled.probes().functions()).containsExactlyInAnyOrder(names.split(" "));
                compiled.probes().setEnabled(true);
                assertThat(instance.function("work").call()).containsExactly(RESULT);
            }
        }
    }

    @Test
    void withoutProbesTheEventImportDoesNothing() throws IOException {
        try (CompiledModule compiled = CompiledModule.compile(module);
                Instance instance = compiled.instantiate(HOST)) {
            assertThat(instance.function("work").call()).containsExactly(RESULT);
            assertThatThrownBy(compiled::probes).hasMessageContaining("withProbes");
        }
    }

    @Test
    void aHandlerThatCallsBackEndsTheCallEvenIfItCatchesTheRefusal() throws IOException {
        try (CompiledModule compiled = compile(ALL);
                Instance instance = compiled.instantiate(HOST)) {
            compiled.probes()
                    .setHandler((_, _) -> assertThatThrownBy(
                                    () -> instance.function("fib").call(1))
                            .isInstanceOf(IllegalStateException.class));
            compiled.probes().setEnabled(true);
            assertThatThrownBy(() -> instance.function("work").call())
                    .hasMessageContaining("store that it interrupted");
            compiled.probes().setHandler(null);
            assertThat(instance.function("work").call()).containsExactly(RESULT);
        }
    }

    @Test
    void switchingUnderRunningThreadsChangesNoResult() throws Exception {
        AtomicBoolean isOver = new AtomicBoolean();
        Tally tally = new Tally();
        try (CompiledModule compiled = compile(ALL);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            Callable<Integer> worker = () -> {
                int rounds = 0;
                try (Instance instance = compiled.instantiate(HOST)) {
                    for (; !isOver.get(); rounds++) {
                        assertThat(instance.function("work").call()).containsExactly(RESULT);
                    }
                }
                return rounds;
            };
            List<Future<Integer>> workers = List.of(threads.submit(worker), threads.submit(worker));
            try {
                switchOften(compiled.probes(), tally);
            } finally {
                isOver.set(true);
            }
            for (Future<Integer> rounds : workers) {
                assertThat(rounds.get()).isPositive();
            }
        }
        assertThat(tally.counts).containsKey("ENTRY fib");
    }

    private static void switchOften(Probes probes, Tally tally) throws IOException {
        for (int batch = 0; batch < 100; batch++) {
            probes.setHandler(batch % 2 == 0 ? tally : null);
            try (Trace _ = batch % 3 == 0
                    ? Trace.start(Path.of("/dev/null"))
                    : Trace.startFlightRecorder(here.file("t"), 100)) {
                for (int cycle = 0; cycle < CYCLES / 100; cycle++) {
                    probes.setEnabled(true);
                    probes.setEnabled(false);
                }
            }
        }
    }

    @Test
    void eachThreadHasItsOwnCallsInATrace() throws Exception {
        try (CompiledModule compiled = compile(ALL);
                Trace _ = Trace.start(here.file("java.trace"))) {
            compiled.probes().setEnabled(true);
            for (int rounds : List.of(100, 150, 50)) {
                Thread.ofVirtual()
                        .start(() -> {
                            try (Instance instance = compiled.instantiate(HOST)) {
                                IntStream.range(0, rounds)
                                        .forEach(_ -> instance.function("work").call());
                            }
                        })
                        .join();
            }
            assertThatThrownBy(() -> Trace.start(here.file("second"))).isInstanceOf(IllegalStateException.class);
        }
        assertThat(TraceReport.of(here.file("java.trace")))
                .satisfies(report -> assertThat(report.text()).contains("on 3 threads", "300 custom events"))
                .satisfies(report -> assertThat(report.calls())
                        .containsEntry("fib", 177L * 300)
                        .containsEntry("host.twice", 300L));
    }

    /** The host also has the kernel forbid any page that is both writable and executable. */
    @ParameterizedTest
    @CsvSource({"gcc -O2,1,100000", "clang++-19 -xc++,5,2000"})
    void aHostInCSwitchesAndTraces(String compiler, int partitions, int cycles) throws IOException {
        Workspace.sinter(
                        "compile",
                        "--probe-threshold=0",
                        "--emit=obj",
                        "--partitions=" + partitions,
                        module,
                        "-o",
                        here.file("work.o"))
                .succeeded();
        List<String> words = List.of(compiler.split(" "));
        List<String> objects = IntStream.range(0, partitions)
                .mapToObj(i -> i == 0 ? "work.o" : "work." + i + ".o")
                .toList();
        here.run(
                        HostTools.named(words.getFirst()),
                        words.subList(1, words.size()),
                        HostTools.STRICT,
                        "-I.",
                        Meddling.SOURCES.resolve("host.c"),
                        "-xnone",
                        objects,
                        "-o",
                        "host")
                .succeeded();

        here.run(here.file("host"), cycles).succeeded();

        TraceReport report = TraceReport.of(here.file("threads.trace"));
        assertThat(report.text()).contains("on 3 threads", "301 custom events", "1 trap: integer divide by zero");
        assertThat(report.calls())
                .containsEntry("fib", 177L * 301)
                .containsEntry("odd", 4L * 300)
                .containsEntry("divide", 1L);
    }

    @Test
    void aPerfMapNamesTheCode() throws IOException {
        Path map = Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
        try (CompiledModule compiled = CompiledModule.compile(module)) {
            compiled.writePerfMap();
            List<String> lines = Files.readAllLines(map);
            assertThat(lines).allMatch(line -> line.matches("\\p{XDigit}+ \\p{XDigit}+ .+"));
            long fib = Long.parseLong(
                    lines.stream()
                            .filter(line -> line.endsWith(" fib"))
                            .findFirst()
                            .orElseThrow()
                            .split(" ", 2)[0],
                    16);
            assertThat(Files.readAllLines(Path.of("/proc/self/maps"))).anyMatch(line -> {
                String[] fields = line.split("[- ]", 3);
                return fields[2].startsWith("r-xp")
                        && Long.parseUnsignedLong(fields[0], 16) <= fib
                        && fib < Long.parseUnsignedLong(fields[1], 16);
            });
        } finally {
            Files.deleteIfExists(map);
        }
    }
}
