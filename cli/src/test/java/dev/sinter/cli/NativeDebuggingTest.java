package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What readelf and gdb make of compiled code. */
class NativeDebuggingTest {
    /** Each caller keeps values across its call, and so saves registers. Two functions share the name main. */
    private static final String MODULE = """
            (module
              (memory (export "memory") 1)
              (func $leaf (param i32) (result i32) (i32.load (local.get 0)))
              (func $middle (param i32 i32) (result i32)
                (if (i32.eqz (local.get 1)) (then (return (i32.const 0))))
                (i32.mul (i32.add (call $leaf (local.get 0)) (local.get 1)) (local.get 0)))
              (func $outer (param i32 i32 i32) (result i32)
                (i32.mul (i32.add (call $middle (local.get 0) (local.get 1)) (local.get 2)) (local.get 1)))
              (func $main (export "_start")
                (drop (call $outer (i32.const 8) (i32.const 1) (i32.const 2)))
                (drop (call $outer (i32.const -1) (i32.const 1) (i32.const 2)))))
            """;

    private Workspace here;
    private Path module;
    private List<String> flags = List.of();

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        module = here.assemble("app.wasm", MODULE);
    }

    @Test
    void objectsHaveSizedSymbolsAndUnwindEntries() throws IOException {
        Workspace.sinter("compile", "-O1", "--emit=obj", module, "-o", here.file("app.o"))
                .succeeded();

        Outcome dump = here.run(HostTools.named("readelf"), "--wide", "--all", "--debug-dump=frames", "app.o");

        assertThat(dump.succeeded().errors()).isEmpty();
        for (String name : List.of("leaf", "middle", "outer", "main")) {
            Matcher symbol = Pattern.compile("(\\p{XDigit}{16}) +([1-9]\\d*) FUNC +LOCAL .* " + name + "\n")
                    .matcher(dump.text());
            assertThat(symbol.find()).as(dump.text()).isTrue();
            long end = Long.parseLong(symbol.group(1), 16) + Long.parseLong(symbol.group(2));
            assertThat(dump.text())
                    .contains("pc=" + symbol.group(1) + ".." + HexFormat.of().toHexDigits(end));
        }
    }

    @Test
    void executablesArePositionIndependentWithAStackThatIsNotExecutable() throws IOException {
        assertThat(here.run(HostTools.named("readelf"), "--wide", "--segments", "--dynamic", executable())
                        .succeeded()
                        .text())
                .contains("Position-Independent")
                .containsPattern("GNU_STACK .* RW  ")
                .doesNotContain("TEXTREL");
    }

    @Test
    void gdbShowsTheCallersOfAFault() throws IOException {
        assertThat(gdb("run\nbacktrace\n"))
                .containsPattern("#0 .* leaf \\(\\)\n#1 .* middle \\(\\)\n#2 .* outer \\(\\)\n#3 .* main \\(\\)\n")
                .doesNotContain("??", "corrupt");
    }

    /** At every instruction of a call, the caller's registers must come out as they were when it made the call. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gdbRecoversTheCallersRegistersAtEveryInstruction(boolean isInstrumented) throws IOException {
        if (isInstrumented) {
            flags = Workspace.words(
                    MachinePluginTest.clobberPlugin(here), "--plugin-option=clobber:blocks", "--probe-threshold=0");
            here = here.with("SINTER_TRACE", "/dev/null");
        }
        String registers = "printf \"state %lx %lx %lx %lx %lx %lx %lx\\n\", $pc, $rsp, $rbx, $rbp, $r12, $r13, $r14\n";
        String log = gdb("""
                break *outer
                run
                up
                set $resume = $pc
                while $pc == $resume
                %s
                  frame 0
                  stepi
                  if $pc == sinter_call_host
                    tbreak *(*(long *)$rsp)
                    continue
                  end
                  if $pc == $resume
                    loop_break
                  end
                  frame function main
                end
                """.formatted(registers));

        List<String> states =
                log.lines().filter(line -> line.startsWith("state ")).toList();
        assertThat(states).as(log).hasSizeGreaterThan(20).containsOnly(states.getFirst());
        assertThat(log).contains("in leaf ()").doesNotContain("Error");
    }

    private Path executable() {
        Workspace.sinter("compile", "-O1", flags, module, "-o", here.file("app"))
                .succeeded();
        return here.file("app");
    }

    private String gdb(String script) throws IOException {
        List<String> isolated = List.of("-batch", "-nx", "-iex", "set debuginfod enabled off");
        Outcome outcome = here.run(HostTools.named("gdb"), isolated, "-x", here.write("script", script), executable());
        return outcome.text() + outcome.errors();
    }
}
