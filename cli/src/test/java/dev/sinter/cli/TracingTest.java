package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code SINTER_TRACE} and {@code sinter run --trace}, which must record the same. */
class TracingTest {
    private static Workspace here;
    private static Path module;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        module = here.assemble("app.wasm", Files.readString(Meddling.SOURCES.resolve("app.wat")));
        Workspace.sinter("compile", "--probe-threshold=0", module, "-o", here.file("app"))
                .succeeded();
    }

    private static Outcome run(boolean inJvm, Object trace, String kept, Object... arguments) throws IOException {
        return inJvm
                ? Workspace.sinter(
                        "run",
                        "--trace=" + trace,
                        kept.isEmpty() ? List.of() : List.of("--trace-last=" + kept),
                        module,
                        List.of(arguments))
                : here.with("SINTER_TRACE", trace)
                        .with("SINTER_TRACE_LAST", kept)
                        .run(here.file("app"), List.of(arguments));
    }

    private static List<String> events(Path trace) {
        return Workspace.sinter("trace", "export", "--format=text", trace)
                .succeeded()
                .text()
                .lines()
                .map(line -> line.split(" ", 3)[2])
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunLeavesAllItsEvents(boolean inJvm) throws IOException {
        Path trace = here.file("whole é.trace");
        run(inJvm, trace, "").succeeded();

        assertThat(events(trace))
                .startsWith(
                        "call-in",
                        "call-over",
                        "call-in",
                        "entry main",
                        "custom say \"hi\"\\x0a",
                        "entry wasi_snapshot_preview1.args_sizes_get")
                .endsWith("entry leaf", "exit leaf", "exit count", "exit main", "call-over");
        TraceReport report = TraceReport.of(trace);
        assertThat(report.calls())
                .isEqualTo(Map.of("main", 1L, "count", 1L, "leaf", 1000L, "wasi_snapshot_preview1.args_sizes_get", 1L));
        assertThat(report.text()).doesNotContain("cut short").containsPattern("host function\n.*args_sizes_get\n$");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFlightRecorderWritesItsLastEventsAtATrap(boolean inJvm) throws IOException {
        Path trace = here.file("last.trace");
        run(inJvm, trace, "100").succeeded();
        assertThat(events(trace)).isEmpty();

        assertThat(run(inJvm, trace, "100", "trap").status()).isEqualTo(RunCommand.TRAPPED);
        assertThat(events(trace))
                .hasSizeBetween(95, 201)
                .startsWith("gap")
                .endsWith("exit leaf", "entry leaf", "trap integer divide by zero", "call-over");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatCannotBeRecordedIsAnError(boolean inJvm) throws IOException {
        Map.of(
                        "missing/trace", run(inJvm, here.file("missing/trace"), ""),
                        "No space left", run(inJvm, "/dev/full", ""),
                        "from 100 to 16777216", run(inJvm, here.file("t"), "7"))
                .forEach((message, outcome) -> {
                    assertThat(outcome.status()).isEqualTo(1);
                    assertThat(outcome.errors()).contains("error: ", message);
                });
    }

    @Test
    void aProgramThatIsInterruptedLeavesItsLastEvents() throws IOException {
        Path trace = here.file("hung.trace");
        for (int patience = 1; !Files.exists(trace) || events(trace).isEmpty(); patience *= 2) {
            assertThat(patience).isLessThan(1000);
            here.with("SINTER_TRACE", trace).run("timeout", 0.2 * patience, here.file("app"), "never", "end");
        }
        assertThat(events(trace)).endsWith("exit wasi_snapshot_preview1.args_sizes_get");
        assertThat(TraceReport.of(trace).text()).contains("cut short");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        assertThat(Workspace.sinter("run", "--trace", module, module).errors()).contains("would replace the module");
        assertThat(Workspace.sinter("compile", "--probe-only=lead", module, "-o", here.file("few"))
                        .succeeded()
                        .errors())
                .contains("warning: no function", "--probe-only=lead");
        Workspace.sinter("compile", module, "-o", here.file("plain")).succeeded();
        assertThat(here.with("SINTER_TRACE", "t")
                        .run(here.file("plain"))
                        .succeeded()
                        .errors())
                .contains("compile with --probes");
    }
}
