package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.WasiGuest.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code sinter run}, and that an executable takes the same command line and ends in the same way. */
class RunCommandTest {
    /** Exits with the error of a call that needs memory, which it does not export. */
    private static final String WITHOUT_MEMORY = """
            (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
            (memory 1)
            (func (export "_start") (call $exit (call $random (i32.const 0) (i32.const 1))))
            """;

    @TempDir
    static Path cache;

    private final WasiGuest guest = WasiGuest.get();
    private Workspace here;

    RunCommandTest() throws IOException {}

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = WasiGuest.furnish(folder);
    }

    /** For a process of its own, since the program has the process's streams. */
    private List<Object> command(Host host) {
        if (host == Host.EXECUTABLE) {
            return List.of(guest.executable);
        }
        return List.of(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "@" + Workspace.ROOT.resolve("launcher/jvm.options"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "-O0",
                "--cache=" + cache,
                guest.module);
    }

    private Outcome runHere(Object... arguments) {
        return Workspace.sinter("run", "-O0", "--cache", cache, guest.module, List.of(arguments));
    }

    @ParameterizedTest
    @EnumSource
    void theProgramGetsOnlyWhatItIsGiven(Host host) throws IOException {
        Outcome outcome = here.with("PASSED", "on")
                .with("KEPT", "back")
                .run(
                        command(host),
                        List.of("--dir", "box", "--dir=spare::/a::b"),
                        List.of("--env", "A=1", "--env=PASSED", "--env", "UNSET", "--env", "EMPTY=", "--env", "A=2=3"),
                        List.of("--", "echo", "--dir", "", "two words", "--"));
        assertThat(outcome.succeeded().text())
                .isEqualTo("[--dir][][two words][--]{A=2=3}{PASSED=on}{EMPTY=}<box></a::b>");
        assertThat(outcome.errors()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theProgramHasTheStreamsOfItsProcess(Host host) throws IOException {
        Outcome outcome = here.run("sh", "-c", "echo piped | \"$@\" copy && \"$@\" streams", "sh", command(host));
        assertThat(outcome.succeeded().text()).isEqualTo("piped\n");
        assertThat(outcome.errors()).isEqualTo("copied");
    }

    @Test
    void theStatusIsTheLowByteOfTheExitCode() throws IOException {
        assertThat(runHere("exit", "298").status()).isEqualTo(42);
        assertThat(here.run(guest.executable, "exit", "298").status()).isEqualTo(42);
    }

    @Test
    void aTrapReadsAsInAnExecutable() throws IOException {
        Path module = here.assemble("deep.wasm", """
                (func $down (param i32) (result i32)
                  (if (i32.eqz (local.get 0)) (then unreachable))
                  (i32.add (call $down (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
                (func $begin (export "_start") (drop (call $down (i32.const 40))))
                """);
        String report = ": trap: unreachable\n" + "  at down\n".repeat(24) + "  ... 10 more\n" + "  at down\n".repeat(7)
                + "  at begin\n";
        for (Outcome outcome : onBothHosts(module)) {
            assertThat(outcome.errors()).endsWith(report);
            assertThat(outcome.status()).isEqualTo(RunCommand.TRAPPED);
        }
    }

    @Test
    void aModuleThatExportsNoMemoryHasNoValidPointer() throws IOException {
        int fault = 21;
        assertThat(onBothHosts(here.assemble("bare.wasm", WITHOUT_MEMORY)))
                .extracting(Outcome::status)
                .containsExactly(fault, fault);
    }

    private List<Outcome> onBothHosts(Path module) throws IOException {
        Workspace.sinter("compile", "-O0", module, "-o", here.file("program")).succeeded();
        return List.of(here.run(here.file("program")), Workspace.sinter("run", "-O0", module));
    }

    @Test
    void capsMemory() {
        assertThat(runHere("--max-memory=80M", "allocate").status()).isZero();
        assertThat(runHere("--max-memory=60M", "allocate").status()).isEqualTo(2);
        runHere("--max-memory=1k", "allocate").refused("cannot run " + guest.module);
    }

    @Test
    void capsTimeAndStack() throws IOException {
        Path spinning = here.assemble("spin.wasm", "(func $spin (export \"_start\") (loop (br 0)))");
        assertThat(Workspace.sinter("run", "--max-time=0.05", spinning).errors())
                .isEqualTo(spinning + ": trap: time cap exceeded\n  at spin\n");
        Path deep = here.assemble("deep.wasm", """
                (func $down (param i32) (if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1))))))
                (func (export "_start") (call $down (i32.const 20000)))
                """);
        Workspace.sinter("run", "-O0", deep).succeeded();
        assertThat(Workspace.sinter("run", "-O0", "--max-stack=64K", deep).errors())
                .contains("call stack exhausted");
    }

    @Test
    void refusesBadFlags() throws IOException {
        runHere("--dir", here.file("absent")).refused("cannot open the folder " + here.file("absent"));
        runHere("--dir", "::/").refused("cannot open the folder");
        runHere("-x").refused("'-x'", "own options after --");
        runHere("--env", "=1").refused("invalid value for --env");
        runHere("--max-memory", "lots").refused("invalid value for --max-memory: 'lots'");
        runHere("--max-stack", "9999G").refused("invalid value for --max-stack");
        runHere("--max-time", "0").refused("invalid value for --max-time");
        runHere("--rules", here.write("none.rules", "(version 1)")).refused("--rules", "--cache");
        Path module = here.assemble("bare.wasm", WITHOUT_MEMORY);
        Workspace.sinter("run", "--cache", module, module).refused("cannot write to the cache");
    }

    @Test
    void refusesACacheThatTheProgramCouldRewrite() throws IOException {
        Path module = here.assemble("empty.wasm", "(func (export \"_start\"))");
        Files.createSymbolicLink(here.file("alias"), Path.of("box"));
        for (String folder : List.of("box", "box/new/cache", "alias/cache", "box/exit/cache")) {
            Workspace.sinter("run", "--dir", here.file("box"), "--cache", here.file(folder), module)
                    .refused("could change the machine code");
        }
        Workspace.sinter("run", "--dir", here.file("box"), "--cache", here.file("box/../boxed"), module)
                .succeeded();
    }

    @Test
    void refusesWhatIsNoCommand() throws IOException {
        Workspace.sinter("run", here.assemble("library.wasm", "(module)")).refused("library.wasm", "_start");
        Workspace.sinter("run", here.assemble("needy.wasm", """
                (import "env" "other" (func $other))
                (import "wasi_snapshot_preview1" "fd_close" (func $close))
                (func (export "_start") (call $other) (call $close))
                """)).refused("needy.wasm", "other", "fd_close");
    }
}
