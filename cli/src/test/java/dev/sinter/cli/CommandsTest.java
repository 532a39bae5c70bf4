package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.Optimizer;
import dev.sinter.wasm.spec.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands' options. */
class CommandsTest {
    private Workspace here;
    private Path module;

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        module = here.assemble("in.wasm", """
                (module
                  (import "host" "log" (func $log))
                  (func $answer (export "answer") (result i32) (i32.mul (i32.const 6) (i32.const 7)))
                  (func $guarded (export "guarded") (try (do (call $log)) (catch_all))))
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"link", "opt", "print"})
    void everyCommandHasHelpAndAVersion(String command) {
        assertThat(Workspace.sinter("--help").succeeded().text()).contains("  " + command + " ");
        assertThat(Workspace.sinter(command, "--help").succeeded().text()).contains("sinter " + command, "--skip-pass");
        assertThat(Workspace.sinter(command, "--version").succeeded().text())
                .matches("Sinter \\d+\\.\\d+\\.\\d+\n")
                .isEqualTo(Workspace.sinter("--version").text());
    }

    @Test
    void mistakesAreNamed() {
        Workspace.sinter().refused("no command");
        Workspace.sinter("optimise").refused("optimise", "sinter --help");
        Workspace.sinter("opt").refused("MODULE", "sinter opt --help");
        Workspace.sinter("opt", module).refused("no output", "-o FILE");
        opt(module).refused("-o takes one module");
        opt("-O4").refused("-O", "'4'");
        opt("--threads=0").refused("--threads", "'0'");
        opt("--fast").refused("--fast");
        opt("--skip-pass=polish").refused("polish", Optimizer.passNames().getFirst());
        Workspace.sinter("link", "absent.o", "--print-after=polish").refused("polish");
    }

    @Test
    void aBugIsCalledOneAndLocated() {
        OutputStream buggy = new OutputStream() {
            @Override
            public void write(int b) {
                throw new IllegalStateException("impossible");
            }
        };
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        assertThat(Main.run(List.of("link", "--version"), new Console(buggy, errors)))
                .isEqualTo(Main.INTERNAL_ERROR);
        assertThat(errors.toString(StandardCharsets.UTF_8))
                .startsWith("sinter: internal error: ")
                .contains("impossible", "CommandsTest.java", "--reproduce=");
    }

    @Test
    void optDefaultsToO2AndTheLastLevelWins() {
        assertThat(opt("-O2", "-O0").succeeded().output()).isEqualTo(opt("-O0").output());
        assertThat(opt().succeeded().output())
                .isEqualTo(opt("-O0", "-O2").output())
                .hasSizeLessThan(opt("-O0").output().length);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"})
    void namesAreKeptUnlessStripped(String level) throws IOException {
        assertThat(disassemble(opt(level, "--strip-debug"))).contains("(func $answer");
        assertThat(disassemble(opt(level, "--strip-all"))).contains("(func (;1;)");
    }

    @Test
    void outDirTakesManyModulesAndGoesOnAfterABadOne() throws IOException {
        Path copy = Files.copy(module, here.file("copy.wasm"));
        Path bad = here.write("bad.wasm", "?");

        Workspace.sinter("opt", "--out-dir", here.file("new/folder"), module, bad, copy)
                .refused("bad.wasm");

        assertThat(here.file("new/folder").toFile().list()).containsExactlyInAnyOrder("in.wasm", "copy.wasm");
        assertThat(here.file("new/folder/copy.wasm")).hasBinaryContent(opt().output());
    }

    @Test
    void outDirRefusesCollidingNames() throws IOException {
        Path rival = here.write("other/in.wasm", Files.readAllBytes(module));

        Workspace.sinter("opt", "--out-dir", here.file("out"), module, rival).refused("other/in.wasm", "both");

        assertThat(here.file("out")).doesNotExist();
    }

    @Test
    void reportsGoToStandardErrorAndLeaveTheResultAlone() {
        String pass = "simplify";
        Outcome verbose =
                opt("--time-passes", "--verify-ir", "--print-after=" + pass).succeeded();

        assertThat(verbose.errors())
                .contains(" read\n", " validate\n", " " + pass + "\n", " write\n", "@answer", "functions");
        assertThat(verbose.output()).isEqualTo(opt().output());
        assertThat(opt("--strip-all").errors()).isEmpty();
    }

    @Test
    void aLinksPhasesIncludeTheOptimiser() throws IOException {
        Path object = here.compile("get.c", "int get(void) { return 7; }");
        assertThat(Workspace.sinter("link", object, "--entry=get", "-O2", "--time-passes", "-o", "-")
                        .succeeded()
                        .errors())
                .containsSubsequence(" resolve\n", " optimise\n", " total\n");
    }

    @Test
    void statisticsCountTheFunctions() {
        assertThat(opt("--stats").errors())
                .contains(" 2  functions optimised", " 0  functions kept")
                .doesNotContain("milliseconds");
    }

    @Test
    void skippedPassesDoNotRun() {
        String all = String.join(",", Optimizer.passNames());

        assertThat(Workspace.sinter("print", module, "-O2", "--skip-pass=" + all)
                        .succeeded()
                        .text())
                .contains("i32.mul");
    }

    @Test
    void printShowsFunctionsAsTheyAreOrOptimised() {
        assertThat(Workspace.sinter("print", module).succeeded().text()).contains("@answer", "i32.mul", "@guarded");
        assertThat(Workspace.sinter("print", module, "--function=answer", "-O2")
                        .succeeded()
                        .text())
                .isEqualTo(
                        Workspace.sinter("print", module, "--function=1", "-O2").text())
                .contains("42")
                .doesNotContain("i32.mul", "@guarded");
        Workspace.sinter("print", module, "--function=question").refused("in.wasm", "question");
    }

    @Test
    void printShowsFacts() throws IOException {
        Path counting = here.assemble("counting.wasm", """
                (module (memory 1)
                  (func (local $i i32)
                    (loop
                      (i32.store8 (local.get $i) (i32.load16_s (local.get $i)))
                      (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 4))) (i32.const 40))))))
                """);
        assertThat(Workspace.sinter("print", counting, "--facts").succeeded().text())
                .contains(": unsigned=0..36 zeros=0xffffffc3\n", "  ; signed=-32768..32767 demanded=0xff\n");
    }

    private Outcome opt(Object... flags) {
        return Workspace.sinter("opt", module, List.of(flags), "-o", "-");
    }

    private String disassemble(Outcome result) throws IOException {
        Path file = here.write("out.wasm", result.succeeded().output());
        return here.run(Tools.peer("wasm2wat"), "--enable-exceptions", file)
                .succeeded()
                .text();
    }
}
