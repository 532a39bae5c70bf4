package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of the memory-safety plugin, its reports, and the hosts and engines that it must suit. */
class MemorySafetyTest {
    private static final Path FOLDER = Workspace.RESOURCES.resolve("safety");

    private Workspace here;

    @BeforeEach
    void start(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    private Path compile(String name, Object... flags) throws IOException {
        return here.compile(
                name,
                Files.readString(FOLDER.resolve(name)),
                Workspace.words("-include", FOLDER.resolve("prelude.h"), List.of(flags))
                        .toArray());
    }

    private Outcome link(Path object, String level, String... options) {
        return Toolchain.linkCommand(Workspace.words(object, flags(options)), level, List.of(), here.file("app.wasm"));
    }

    private static List<String> flags(String... options) {
        return Stream.concat(
                        Stream.of("--plugin=memory-safety"),
                        Stream.of(options).map(option -> "--plugin-option=memory-safety:" + option))
                .toList();
    }

    /** The first line of each report, up to its address. */
    private static List<String> headings(Outcome run) {
        return run.errors()
                .lines()
                .filter(line -> line.startsWith("memory-safety: "))
                .map(line -> line.replaceAll("^memory-safety: |( at| of)? 0x.*|, allocated in", ""))
                .toList();
    }

    @Test
    void aReportHasTheAccessTheObjectAndThreeStacksOnEveryEngine() throws IOException {
        Toolchain.linkCommand(
                        Workspace.words(compile("several.c"), flags(), "--strip-all"),
                        "-O3",
                        List.of(),
                        here.file("app.wasm"))
                .succeeded();
        Workspace.sinter("compile", here.file("app.wasm"), "-o", here.file("app"))
                .succeeded();

        for (Outcome run : List.of(
                here.attempt("app.wasm"),
                here.run(here.file("app")),
                here.run(HostTools.sinter(), "run", "app.wasm"))) {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.errors().replaceAll("0x\\p{XDigit}+", "ADDRESS")).isEqualTo("""
                    memory-safety: use-after-free: read of 2 bytes at ADDRESS
                        #0 look
                        #1 main
                        #2 _start
                      ADDRESS is 6 bytes inside a block of 10 bytes at ADDRESS, allocated in
                        #0 malloc
                        #1 make
                        #2 main
                        #3 _start
                      and released in
                        #0 free
                        #1 drop?[2J
                        #2 main
                        #3 _start
                    """);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void itCanGoOnAndReportsEachPlaceOnce(String level) throws IOException {
        link(compile("several.c"), level, "continue").succeeded();

        Outcome run = here.attempt("app.wasm");
        assertThat(headings(run))
                .containsExactly(
                        "use-after-free: read of 2 bytes",
                        "double-free: release",
                        "heap-overflow: write of 1 byte",
                        "heap-overflow: write of 12 bytes");
        assertThat(run.text()).isEqualTo("done\n");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void suppressionsNameAKindAndAnyFunctionOnTheStack() throws IOException {
        Path object = compile("several.c");
        Path some = here.write(
                "some é.txt",
                "\ufeff# known\r\n\r\n use-after-free : look \r\ndouble-free:drop*\r\nleak:main\r\nheap-overflow:sp*ll");
        link(object, "-O2", "suppressions=" + some).succeeded();
        assertThat(headings(here.attempt("app.wasm"))).containsExactly("heap-overflow: write of 12 bytes");

        link(object, "-O2", "suppressions=" + some, "suppressions=" + here.write("more.txt", "*:copy\n"))
                .succeeded();
        assertThat(here.attempt("app.wasm").succeeded().errors()).isEmpty();

        link(object, "-O0", "suppressions=" + here.write("bad.txt", "\nleek:main"))
                .refused("bad.txt:2", "'leek'", "leak");
        link(object, "-O0", "suppressions=" + here.write("bad.txt", "main")).refused("bad.txt:1", "KIND:FUNCTION");
        link(object, "-O0", "suppressions=" + here.file("absent.txt")).refused("absent.txt", "no such file");
        link(object, "-O0", "continue=no").refused("continue takes no value");
        link(object, "-O0", "quarantine=lots").refused("'lots'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void leaksAreReportedAtExit(String level) throws IOException {
        Path object = compile("leaks.c");
        link(object, level).succeeded();
        assertThat(here.attempt("app.wasm").succeeded().errors()).isEmpty();

        link(object, level, "leaks").succeeded();
        Outcome run = here.attempt("app.wasm");
        assertThat(headings(run)).containsExactly("leak: 36000 bytes in 3000 blocks", "leak: 40 bytes in 2 blocks");
        assertThat(run.errors()).containsSubsequence("#1 lose_many", "#1 lose_a_ring");
        assertThat(run.status()).isEqualTo(1);
        assertThat(headings(here.attempt("app.wasm", "exit").succeeded()))
                .singleElement()
                .asString()
                .startsWith("note: ");

        link(object, level, "leaks", "suppressions=" + here.write("known.txt", "leak:lose_*"))
                .succeeded();
        assertThat(here.attempt("app.wasm").succeeded().errors()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void theUsersAllocatorsAreCovered(String level) throws IOException {
        Path object = compile("pool.c", level);
        link(object, level).succeeded();
        assertThat(here.attempt("app.wasm", 1).succeeded().errors()).isEmpty();

        link(
                        object,
                        level,
                        "allocator=pool_get:_:size",
                        "allocator=pool_put:_:pointer:old-size",
                        "allocator=resize:pointer:old-size:size")
                .succeeded();
        assertThat(here.attempt("app.wasm", 0).succeeded().errors()).isEmpty();
        List<String> expected = List.of(
                "heap-overflow: write of 1 byte",
                "use-after-free: write of 1 byte",
                "double-free: release",
                "invalid-free: release",
                "heap-overflow: write of 1 byte",
                "use-after-free: write of 1 byte");
        for (int fault = 1; fault <= expected.size(); fault++) {
            Outcome run = here.attempt("app.wasm", fault);
            assertThat(headings(run)).containsExactly(expected.get(fault - 1));
            assertThat(run.errors()).contains(fault < 5 ? "#0 pool_get" : "#0 resize");
        }

        link(object, level, "allocator=pool_got:_:size").refused("no function pool_got");
        link(object, level, "allocator=pool_get:size").refused("pool_get takes [I32, I32]");
        link(object, level, "allocator=pool_get").refused("pool_get:_:size");
    }

    @ParameterizedTest
    @CsvSource({
        "-O0, quarantine=4M",
        "-O2, quarantine=0",
        "-Oz, leaks",
        "-O3, continue",
        "-O0, one-memory",
        "-O2, one-memory"
    })
    void aBusyHeapAndTheStringFunctionsGiveNoReport(String level, String option) throws IOException {
        link(compile("busy.c", "-fno-builtin"), level, option).succeeded();

        Outcome run = here.attempt("app.wasm").succeeded();
        assertThat(run.errors() + run.text()).isEqualTo("intact\n");
        assertThat(headings(here.attempt("app.wasm", "overflow"))).containsExactly("heap-overflow: write of 1 byte");
    }

    @Test
    void theQuarantineDoesNotUseUpALimitedMemory() throws IOException {
        Path object = here.compile("app.c", """
                #include <stdlib.h>
                int main(void) { for (int i = 0; i < 99; i++) { char *volatile p = malloc(1 << 20); p[i] = 1; free(p); } }
                """);

        Toolchain.linkCommand(
                        Workspace.words(object, flags("quarantine=1G"), "--max-memory=16777216"),
                        "-O1",
                        List.of(),
                        here.file("app.wasm"))
                .succeeded();
        assertThat(here.attempt("app.wasm").succeeded().errors()).isEmpty();
    }

    @Test
    void withOneMemoryTheShadowIsStillOutOfReach() throws IOException {
        Path object = here.compile(
                "app.c", "int main(void) { *(volatile char *)(__builtin_wasm_memory_size(0) * 65536 + 20000) = 1; }");
        link(object, "-O2", "one-memory").succeeded();

        here.run(Tools.peer("wasm-validate"), "--disable-bulk-memory", "--disable-simd", "app.wasm")
                .succeeded();
        assertThat(headings(here.attempt("app.wasm"))).containsExactly("wild-access: write of 1 byte");
    }

    @ParameterizedTest
    @CsvSource({"-O0, -O0", "-O2, -O2", "-flto, -O2"})
    void anotherHostGivesNoFalseReport(String flag, String level) throws IOException {
        assumeTrue(Campaign.TAKES_ALL || flag.equals("-O2"), "each takes ten seconds");
        List<?> inputs = Workspace.words(
                compile("hosted.c", flag),
                flags("leaks"),
                "--export-table",
                "--export=malloc",
                "--export=__stack_pointer");
        Toolchain.linkCommand(inputs, level, List.of(), here.file("app.wasm")).succeeded();

        Outcome run = here.run(Tools.peer("node"), "--no-warnings", FOLDER.resolve("hosted.mjs"), "app.wasm")
                .succeeded();
        assertThat(run.errors() + run.text()).isEqualTo("sound\n");
    }

    @Test
    void aProgramWithExceptionsHasItsHeapChecked() throws IOException {
        Path object = compile("thrown.cpp", "-fwasm-exceptions");
        assertThat(link(object, "-O2").succeeded().errors())
                .contains("frames are not checked")
                .doesNotContain("cannot be checked");

        assertThat(here.attempt("app.wasm").succeeded().errors()).isEmpty();
        assertThat(headings(here.attempt("app.wasm", "overflow"))).containsExactly("heap-overflow: write of 1 byte");
    }

    @Test
    void aFinishedModuleHasItsHeapChecked() throws IOException {
        Path module = here.file("plain.wasm");
        Toolchain.linkCommand(List.of(compile("several.c")), "-O0", List.of(), module)
                .succeeded();

        assertThat(Workspace.sinter("opt", module, flags(), "-o", here.file("app.wasm"))
                        .succeeded()
                        .errors())
                .contains("only its heap");
        assertThat(headings(here.attempt("app.wasm"))).containsExactly("use-after-free: read of 2 bytes");
        Workspace.sinter("opt", "-O0", "--strip-all", module, "-o", module).succeeded();
        Workspace.sinter("opt", module, flags(), "-o", here.file("app.wasm")).refused("give the plugin to the link");
    }

    @Test
    void sharedAndImportedMemories() throws IOException {
        Path object = here.compile("app.c", """
                _Thread_local int mine[2] = {1, 2};
                int zeros[4], ones[4] = {1, 1, 1, 1};
                __attribute__((noinline)) int at(int *p, int i) { return __atomic_load_n(p + i, __ATOMIC_SEQ_CST); }
                void _start(void) { at(zeros, at(mine, 1) + at(ones, 3) + at(zeros, 3) + 1); }
                """, "-matomics", "-mbulk-memory", "-O0");
        List<?> link = Workspace.words("link", object, flags(), "--shared-memory", "-o", here.file("app.wasm"));

        Workspace.sinter(link, "--Map=" + here.file("map.txt")).succeeded();
        assertThat(here.attempt("app.wasm").errors()).contains("global-overflow", "0 bytes after the global zeros");
        Workspace.sinter(link, "--import-memory").refused("shared memory", "one thread");
    }

    @Test
    void itSaysHowManyChecksItRemovedOnAnyNumberOfThreads() throws IOException {
        Path object = here.compile("app.c", """
                volatile int table[8], *volatile unknown;
                __attribute__((noinline)) void set(volatile int *p) { p[1] = 1; }
                __attribute__((export_name("f"))) void f(volatile int *p, unsigned i) {
                  table[i & 7] = 1;
                  set(table + 6);
                  p[0] = p[5];
                  if (i) p[5] = 2;
                }
                """);
        List<?> link = Workspace.words("link", object, flags(), "--no-entry", "-O2", "-o", "-");

        Outcome one = Workspace.sinter(link, "--threads=1").succeeded();
        assertThat(one.errors())
                .contains("removed 4 of 5 checks: 2 proven in bounds, 1 made already, 1 merged with a neighbour");
        link = Workspace.words("link", compile("busy.c"), flags(), Toolchain.runtime("command"), "-O2", "-o", "-");
        assertThat(Workspace.sinter(link, "--threads=4").succeeded().output())
                .isEqualTo(Workspace.sinter(link, "--threads=1").output());
    }

    @Test
    void theCompiledSupportIsCurrent() throws IOException {
        Toolchain.clang();
        Path home = Workspace.ROOT.resolve("plugins/memory-safety");
        here.run(home.resolve("build-support"), "support.wasm").succeeded();

        assertThat(here.file("support.wasm"))
                .hasSameBinaryContentAs(home.resolve("src/main/resources/dev/sinter/safety/support.wasm"));
    }
}
