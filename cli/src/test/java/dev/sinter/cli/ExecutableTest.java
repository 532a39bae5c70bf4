package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sinter compile}, and the executables that it writes. */
class ExecutableTest {
    private static final String NOTHING = "(module (func (export \"_start\")))";

    /** Goes wrong in the way that the number of its arguments chooses. */
    private static final String TRAPS = """
            (module
              (import "wasi_snapshot_preview1" "args_sizes_get" (func $sizes (param i32 i32) (result i32)))
              (memory (export "memory") 1)
              (func $divide (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))
              (func $load (param i32) (result i32) (i32.load offset=65533 (local.get 0)))
              (func $recur (param i32) (result i32) (i32.div_u (call $recur (local.get 0)) (i32.load (local.get 0))))
              (func $choose (param i32 i32)
                (if (i32.eq (local.get 0) (i32.const 1)) (then (drop (call $divide (local.get 1)))))
                (if (i32.eq (local.get 0) (i32.const 2)) (then (drop (call $load (local.get 1)))))
                (if (i32.eq (local.get 0) (i32.const 3)) (then (drop (call $recur (local.get 1)))))
                unreachable)
              (func $begin (export "_start")
                (drop (call $sizes (i32.const 0) (i32.const 4)))
                (call $choose (i32.load (i32.const 0)) (i32.load (i32.const 8)))))
            """;

    private static final String REPORTER = """
            #include <stdio.h>
            #include <stdlib.h>
            extern char **environ;
            int main(int count, char **words) {
                for (int i = 1; i < count; i++) {
                    char line[20];
                    FILE *file = fopen(words[i], "r");
                    printf("[%s]%s", words[i], file ? fgets(line, sizeof line, file) : "");
                }
                for (char **variable = environ; *variable; variable++) printf("<%s>", *variable);
                return 256 + count;
            }
            """;

    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @Test
    void givesTheProgramItsArgumentsFoldersAndVariables() throws IOException {
        Path module = here.file("my \"prögram\".wasm");
        Toolchain.linkCommand(List.of(here.compile("main.c", REPORTER)), "-O1", List.of(), module)
                .succeeded();
        Path builtIn = here.write("a \"b\" ??/ $c\\é/one", "1").getParent();
        here.write("data/two", "2");
        Path program = compile(module, "-O1", "--dir", builtIn + "::/built");

        Outcome plain = here.run(program, "10", "", "--dir", "data", "data/two", "/built/one");
        assertThat(plain.text()).isEqualTo("[10][][--dir][data][data/two][/built/one]1");
        assertThat(plain.status()).isEqualTo(7);
        assertThat(plain.errors()).isEmpty();
        assertThat(here.run(program, "--dir", "data", "--dir=data::/d", "--", "--dir", "data/two", "/d/two")
                        .text())
                .isEqualTo("[--dir][data/two]2[/d/two]2");
        assertThat(here.with("B", "host")
                        .run(program, "--env", "A=1", "--env=B", "--env", "A=2=", "--env", "ABSENT", "--directory")
                        .text())
                .isEqualTo("[--directory]<A=2=><B=host>");
        assertRefused(here.run(program, "--dir", "absent"), "cannot open the folder absent: No such file");
        assertRefused(here.run(program, "--dir"), "--dir needs a value");
        assertRefused(here.run(program, "--env", "=1"), "invalid value for --env");
    }

    @ParameterizedTest
    @CsvSource({"-O0,guard", "-O1,explicit", "-O3,guard", "-O2,explicit"})
    void reportsTrapsWithTheirCauseAndCallStack(String level, String bounds) throws IOException {
        Path program = compile(here.assemble("traps.wasm", TRAPS), level, "--bounds=" + bounds);
        String callers = "  at choose\n  at begin\n";

        assertThat(trapOf(program)).isEqualTo("integer divide by zero\n  at divide\n" + callers);
        assertThat(trapOf(program, 1)).isEqualTo("out of bounds memory access\n  at load\n" + callers);
        assertThat(trapOf(program, 1, 2))
                .matches("call stack exhausted\n(  at recur\n){24}  \\.\\.\\. \\d{6,} more\n(  at recur\n){6}"
                        + callers);
        assertThat(trapOf(program, 1, 2, 3)).isEqualTo("unreachable\n" + callers);
    }

    @Test
    void reportsATrapDuringInstantiation() throws IOException {
        Path program = compile(here.assemble("early.wasm", """
                (module (memory 1) (data (i32.const 65536) "x") (func (export "_start")))
                """));

        assertThat(trapOf(program)).isEqualTo("out of bounds memory access\n");
    }

    @Test
    void leavesOutNamesWhenStripped() throws IOException {
        Path program = compile(here.assemble("traps.wasm", TRAPS), "--strip-all");

        assertThat(trapOf(program)).isEqualTo("integer divide by zero\n  at func[1]\n  at func[4]\n  at _start\n");
        assertThat(program).content(StandardCharsets.ISO_8859_1).doesNotContain("choose", ".symtab");
    }

    @Test
    void needsLittleAddressSpaceWithExplicitBounds() throws IOException {
        Path module = here.assemble("small.wasm", "(module (memory (export \"m\") 1 100) (func (export \"_start\")))");
        List<String> limited = List.of("sh", "-c", "ulimit -v 200000 && exec \"$0\"");

        assertRefused(here.run(limited, compile(module)), "8 GiB of address space", "--bounds=explicit");
        here.run(limited, compile(module, "--bounds=explicit")).succeeded();
    }

    @Test
    void writesTheSameBytesOnAnyNumberOfThreads() throws IOException {
        Path module = here.assemble("traps.wasm", TRAPS);
        byte[] first = Files.readAllBytes(compile(module, "--threads=1"));

        assertThat(compile(module, "--threads=3")).hasBinaryContent(first);
    }

    @Test
    void linksWhateverElseTheModuleExports() throws IOException {
        Path module = here.assemble("m.wasm", """
                (module (func (export "_start")) (func (export "name") (export "invocation_name") unreachable))
                """);

        here.run(compile(module)).succeeded();
    }

    @Test
    void neverReplacesTheModule() throws IOException {
        Path module = here.assemble("m.wasm", NOTHING);
        byte[] content = Files.readAllBytes(module);
        Path link = Files.createSymbolicLink(here.file("link"), module.getFileName());

        Workspace.sinter("compile", module, "-o", module).refused("would replace the module", "with -o");
        Workspace.sinter("compile", module, "-o", link).refused("would replace the module");
        Workspace.sinter("compile", "--emit=obj", link, "-o", module).refused("would replace the module");
        Workspace.sinter("compile", "--emit=obj", module, "-o", here.file("m.o"), "--header", module)
                .refused("would replace the module", "with --header");
        assertThat(module).hasBinaryContent(content);
        assertThat(here.folder().toFile().list()).containsOnly("m.wasm", "m.wasm.wat", "link");
    }

    @Test
    void findsABadOutputBeforeItCompiles() throws IOException {
        List<Object> compile = List.of("compile", here.assemble("m.wasm", NOTHING), "--print-after=select", "-o");
        Path lost = here.file("absent/app");

        assertThat(Workspace.sinter(compile, lost).errors())
                .isEqualTo("sinter: error: cannot write " + lost + ": its folder does not exist\n");
        assertThat(Workspace.sinter(compile, here.folder()).errors())
                .isEqualTo("sinter: error: cannot write " + here.folder() + ": Is a directory\n");
    }

    @Test
    void warnsOfAMemoryThatWasiCannotSee() throws IOException {
        Path module = here.assemble("m.wasm", TRAPS.replace("(export \"memory\")", "(export \"heap\")"));

        assertThat(Workspace.sinter("compile", module, "-o", here.file("app"))
                        .succeeded()
                        .errors())
                .startsWith("sinter: warning: " + module + " exports no memory named 'memory'");
    }

    @Test
    void refusesAnOlderProcessor() throws IOException {
        here.write("older/cpuid.h", """
                #include_next <cpuid.h>
                #define __get_cpuid_count(leaf, part, a, b, c, d) \\
                    (__get_cpuid_count(leaf, part, a, b, c, d) && (*(b) &= ~bit_BMI2, 1))
                """);
        here.with("CC", "cc -isystem older -Wall -Wextra -Werror")
                .run(HostTools.sinter(), "compile", here.assemble("m.wasm", NOTHING), "-o", "app")
                .succeeded();

        assertRefused(here.run(here.file("app")), "this processor lacks BMI2", "x86-64-v3");
    }

    @Test
    void keepsTheOldOutputWhenTheCCompilerIsMissingOrFails() throws IOException {
        Path scratch = Files.createDirectory(here.file("scratch"));
        List<Object> arguments = List.of("compile", here.assemble("m.wasm", NOTHING), "-o", here.write("app", "old"));
        Workspace own = here.with("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + scratch);

        own.with("CC", "no-such-cc")
                .run(HostTools.sinter(), arguments)
                .refused("cannot run the C compiler 'no-such-cc'", "set CC");
        own.with("CC", "cc -lnothing")
                .run(HostTools.sinter(), arguments)
                .refused("'cc -lnothing' failed", "cannot find -lnothing");
        assertThat(here.file("app")).hasContent("old");
        assertThat(scratch).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (func (export "main"))                                   | exports no function _start
            (func (export "_start") (param i32))                     | its _start is (i32) -> ()
            (import "env" "log" (func))                              | function env.log, which WASI preview 1 lacks
            (import "env" "memory" (memory 1))                       | memory env.memory, which WASI preview 1 lacks
            (import "wasi_snapshot_preview1" "fork" (func))          | wasi_snapshot_preview1.fork, which WASI preview 1 lacks
            (import "wasi_snapshot_preview1" "proc_exit" (func))     | as () -> (), but in WASI it is (i32) -> ()
            """)
    void refusesAModuleThatIsNoCommand(String content, String message) throws IOException {
        Path module = here.assemble("m.wasm", "(module " + content + ")");

        Workspace.sinter("compile", module, "-o", here.file("app")).refused("m.wasm", message, "--emit=obj");
        assertThat(here.file("app")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --emit=wasm                   | give exe or obj
            --bounds=none                 | give guard or explicit
            --print-after=nothing         | allocate
            --prefix=app                  | add --emit=obj
            --dir=::/data                 | invalid value for --dir
            --emit=obj --dir=.            | only for executables
            --emit=obj --prefix=1st       | invalid value for --prefix
            --emit=obj --prefix=sinter_x  | invalid value for --prefix
            """)
    void refusesBadOptions(String options, String message) throws IOException {
        Workspace.sinter(
                        "compile",
                        here.assemble("m.wasm", NOTHING),
                        "-o",
                        here.file("app"),
                        List.of(options.split(" ", -1)))
                .refused(message);
    }

    @Test
    void printsPhasesAndTheirTimes() throws IOException {
        Path module = here.assemble("traps.wasm", TRAPS);

        Outcome outcome = Workspace.sinter(
                "compile",
                "-O1",
                module,
                "-o",
                here.file("app"),
                "--print-after=select",
                "--time-passes",
                "--verify-ir");

        assertThat(outcome.succeeded().errors())
                .contains("divide", "  allocate\n", "  link\n", "bytes of machine code");
        assertThat(outcome.text()).isEmpty();
    }

    private Path compile(Path module, Object... flags) {
        Path program = here.file("-my app");
        assertThat(Workspace.sinter("compile", module, "-o", program, List.of(flags))
                        .succeeded()
                        .errors())
                .isEmpty();
        return program;
    }

    private String trapOf(Path program, Object... arguments) throws IOException {
        Outcome outcome = here.run(program, List.of(arguments));
        String start = program + ": trap: ";
        assertThat(outcome.errors()).startsWith(start);
        assertThat(outcome.status()).isEqualTo(134);
        return outcome.errors().substring(start.length());
    }

    private static void assertRefused(Outcome outcome, String... fragments) {
        assertThat(outcome.errors()).contains(": error: ").contains(fragments);
        assertThat(outcome.status()).isEqualTo(1);
    }
}
