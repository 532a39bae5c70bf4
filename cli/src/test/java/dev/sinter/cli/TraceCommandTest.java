package dev.sinter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sinter trace}, on a trace of version 1 that is written here as docs/probes.md has it, with known times. */
class TraceCommandTest {
    private static final String HOSTILE = "</script><img src=x onerror=alert(1)>;\"é";
    private static final List<String> NAMES = List.of("\0main", "\0parse", "\1env.read", "\0" + HOSTILE);

    // Words. The functions are numbered from 5.
    private static final int MAIN = 5 << 3;
    private static final int PARSE = 6 << 3;
    private static final int READ = 7 << 3;
    private static final int ODD = 8 << 3;
    private static final int EXIT = 1;
    private static final int TAIL_CALL = 2;
    private static final int TRAP = 4;
    private static final int CALL_IN = 5;
    private static final int CALL_OVER = 6;

    private Workspace here;
    private Path trace;

    @BeforeEach
    void write(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        trace = here.write("known.trace", known());
    }

    /** A tick is half a nanosecond. An exit has no entry, parse recurses and reads, and a trap ends two calls. */
    private static byte[] known() {
        ByteBuffer out = ByteBuffer.allocate(1000).order(ByteOrder.LITTLE_ENDIAN);
        out.put("SNTTRACE".getBytes(UTF_8)).putInt(1).putInt(0).putLong(1000).putLong(50);
        byte[] names = (String.join("\0", NAMES) + "\0").getBytes(UTF_8);
        out.putInt(1).putInt(4 + names.length).putInt(5).put(names);
        out.putInt(99).putInt(3).put(new byte[3]);
        int[][] events = {
            {0, CALL_IN},
            {0, PARSE + EXIT},
            {0, MAIN},
            {100, PARSE},
            {200, PARSE},
            {300, READ},
            {500, READ + EXIT},
            {550, PARSE + EXIT},
            {600, PARSE + TAIL_CALL},
            {600, ODD},
            {1000, 4 << 3 | TRAP}
        };
        out.putInt(2)
                .putInt(24 + 12 * (events.length + 2))
                .putInt(77)
                .putInt(0)
                .putLong(5_001_000)
                .putLong(2_500_050);
        for (int[] event : events) {
            out.putLong(1000 + 2000L * event[0]).putInt(event[1]);
        }
        out.put(Arrays.copyOf("oops".getBytes(UTF_8), 12)).putLong(2_001_000).putInt(CALL_OVER);
        out.putInt(3).putInt(0);
        return Arrays.copyOf(out.array(), out.position());
    }

    private String export(String format) {
        return Workspace.sinter("trace", "export", "--format", format, trace)
                .succeeded()
                .text();
    }

    @Test
    void theReportHasCallsTimesAndPercentiles() {
        assertThat(TraceReport.of(trace, "--sort=total").text()).isEqualTo("""
                5 calls on 1 thread: 800us in WebAssembly, 200us in the host
                1 trap: oops

                      calls     total      self      host       p50       p90       p99       max  function
                          1    1.00ms     100us     200us     999us     999us     999us    1.00ms  main
                          2     500us     300us     200us     348us     500us     500us     500us  parse
                          1     400us     400us       0ns     399us     399us     399us     400us  %s

                      calls     total      self      host       p50       p90       p99       max  host function
                          1     200us     200us     200us     200us     200us     200us     200us  env.read
                """.formatted(HOSTILE));
        assertThat(TraceReport.of(trace, "--top=1", "--sort=calls").text()).contains("parse\n        ... and 2 more");
    }

    @Test
    void foldedStacksAddUpToTheWhole() {
        assertThat(export("folded")).isEqualTo("""
                main 100000
                main;parse 150000
                main;parse;parse 150000
                main;parse;parse;env.read [host] 200000
                main;%s 400000
                """.formatted(HOSTILE.replace(';', ':')));
    }

    @Test
    void chromesEventsNestAndKeepTheirNames() {
        List<String> events =
                JsonParser.parseString(export("chrome"))
                        .getAsJsonObject()
                        .getAsJsonArray("traceEvents")
                        .asList()
                        .stream()
                        .skip(1)
                        .map(JsonElement::getAsJsonObject)
                        .map(event -> Stream.of("ph", "name", "cat", "tid", "ts")
                                .map(key -> event.get(key).getAsString())
                                .collect(Collectors.joining(" ")))
                        .toList();
        assertThat(events)
                .hasSize(11)
                .startsWith(
                        "B main wasm 77 0.000",
                        "B parse wasm 77 100.000",
                        "B parse wasm 77 200.000",
                        "B env.read host 77 300.000")
                .endsWith("i oops trap 77 1000.000", "E " + HOSTILE + " wasm 77 1000.000", "E main wasm 77 1000.000");
    }

    @Test
    void theFlameGraphWorksInABrowser() throws IOException {
        Workspace.sinter("trace", "export", trace, "-o", here.file("flame.html"))
                .succeeded();
        assertThat(Toolchain.browse(
                        here, Files.readString(here.file("flame.html")), Meddling.SOURCES.resolve("flame-user.js")))
                .containsExactly(
                        "known.trace",
                        "0 images",
                        HOSTILE,
                        "1 ms",
                        "50% 20% frame host",
                        "1 call, total 500 µs (50.0%), self 150 µs (15.0%): parse",
                        "100% 40%",
                        "50%",
                        "found in 500 µs (50.0%) 2");
    }

    @Test
    void aTraceOpensWhereverItIsCut() throws IOException {
        byte[] whole = known();
        long calls = 0;
        for (int length = 1; length < whole.length; length++) {
            TraceReport report = TraceReport.of(here.write("cut.trace", Arrays.copyOf(whole, length)));
            assertThat(report.text()).contains("cut short");
            long found =
                    report.calls().values().stream().mapToLong(Long::longValue).sum();
            assertThat(found).isBetween(calls, calls + 1);
            calls = found;
        }
        assertThat(calls).isEqualTo(5);
    }

    @Test
    void damageIsReadOrRefusedAndLeavesTheOutputAlone() throws IOException {
        byte[] whole = known();
        for (int offset = 0; offset < whole.length; offset++) {
            byte[] damaged = whole.clone();
            damaged[offset] ^= (byte) (offset % 2 == 0 ? 0xff : 0x81);
            Path output = here.write(
                    "out" + List.of(".json", ".folded", ".html", ".txt").get(offset % 4), "earlier");
            Outcome outcome = Workspace.sinter("trace", "export", here.write("bad.trace", damaged), "-o", output);
            assertThat(outcome.status())
                    .as(outcome.errors())
                    .isEqualTo(Workspace.sinter("trace", "report", here.file("bad.trace"))
                            .status());
            if (outcome.status() != 0) {
                assertThat(outcome.errors())
                        .startsWith("sinter: error: " + here.file("bad.trace"))
                        .contains("hint: ");
                assertThat(output).hasContent("earlier");
            }
        }
        assertThat(here.folder()).isDirectoryNotContaining("glob:**/.sinter-*");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(Workspace.sinter("trace", "export", trace).errors()).contains("no format given");
        assertThat(Workspace.sinter("trace", "export", "--format=svg", trace).errors())
                .contains("chrome, folded, html, text");
        assertThat(Workspace.sinter("trace", "export", "--format=text", trace, "-o", trace)
                        .errors())
                .contains("would replace the trace");
        assertThat(Workspace.sinter("trace", "report", here.file("none")).errors())
                .contains("no such file");
    }
}
