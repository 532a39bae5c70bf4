package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shared libraries and the executables that use them, under a loader that also takes wasm-ld's. */
class DynamicLinkingTest {
    private static final Path SOURCES = Workspace.RESOURCES.resolve("dynamic");
    private static final List<String> PIC =
            List.of("--target=wasm32-unknown-emscripten", "-fPIC", "-fvisibility=default", "-g");

    private static final String MOVABLE = "-pie --import-memory";
    private static final String FIXED = "-Bdynamic --export-table --growable-table";

    private static Workspace here;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        for (String name : List.of("library.c", "main.c")) {
            String source = Files.readString(SOURCES.resolve(name));
            here.compile(name, source, PIC);
            here.compile("lto-" + name, source, PIC, "-flto");
        }
        here.compile("other.c", "int elsewhere = 7;", PIC);
    }

    private static List<String> library(String form, String flags) {
        return Workspace.words(
                LinkerCase.words(flags),
                "--experimental-pic",
                "-shared",
                "--unresolved-symbols=import-dynamic",
                "--export=__wasm_call_ctors",
                here.file(form + "library.o"),
                "-o",
                here.file("libdemo.so"));
    }

    private static List<String> executable(String form, String flags) {
        return Workspace.words(
                LinkerCase.words(flags),
                "--experimental-pic",
                "--no-entry",
                "--export-dynamic",
                "--rpath=here",
                here.file(form + "main.o"),
                here.file("other.o"),
                "-L",
                here.folder(),
                "-ldemo",
                "-o",
                here.file("app.wasm"));
    }

    private static String load() throws IOException {
        return here.run(Tools.peer("node"), SOURCES.resolve("load.mjs"), "app.wasm")
                .succeeded()
                .text();
    }

    @ParameterizedTest
    @CsvSource({
        "'', --no-pie, -O0, 22",
        "'', --no-pie, -O2, 22",
        "'', --no-pie, -Oz, 22",
        "'', -Bsymbolic, -O2, 21",
        "lto-, --no-pie, -O0, 22",
        "lto-, -Bsymbolic, -O2, 21"
    })
    void eachModuleServesInPlaceOfWasmLds(String form, String flags, String level, int replacements)
            throws IOException {
        here.run(Toolchain.wasmLd("22"), library("", flags)).succeeded();
        here.run(Toolchain.wasmLd("22"), executable("", MOVABLE)).succeeded();
        String expected = load();
        assertThat(expected).endsWith("\n" + replacements + "\n");
        for (List<String> link : List.of(library(form, flags), executable(form, MOVABLE))) {
            assertThat(Workspace.sinter("link", link, level, "--verify-ir")
                            .succeeded()
                            .errors())
                    .isEmpty();
            // Bitcode always gets the stack pointer.
            String noise = form.isEmpty() ? "\\s+" : "\\s+(env.__stack_pointer )?";
            assertThat(load().split(noise)).containsExactly(expected.split(noise));
            here.run(Toolchain.llvm("llvm-dwarfdump"), "--verify", link.getLast())
                    .succeeded();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', -O0, --no-pie",
        "'', -O2, --unresolved-symbols=import-dynamic",
        "'', -Oz, --no-stack-first",
        "lto-, -O0, --unresolved-symbols=import-dynamic",
        "lto-, -O2, --no-pie"
    })
    void anExecutableMayHaveFixedAddresses(String form, String level, String flag) throws IOException {
        here.run(Toolchain.wasmLd("22"), library("", "--no-pie")).succeeded();
        here.run(Toolchain.wasmLd("22"), executable("", FIXED), flag).succeeded();
        String expected = load();
        assertThat(expected).endsWith("\n22\n");
        Workspace.sinter("link", executable(form, FIXED), flag, level, "--verify-ir")
                .succeeded();
        assertThat(load()).isEqualTo(expected);
    }

    @Test
    void anExecutableAtFixedAddressesLeavesWeakDataToTheLoaderButNotWeakFunctions() throws IOException {
        Path weak = here.compile("weak.c", """
                __attribute__((weak)) extern int absent_data;
                __attribute__((weak)) int absent(void);
                int *volatile data = &absent_data, (*volatile function)(void) = absent;
                int run(void) { return 1000 * !data + 100 * !function + 10 * !&absent_data + (absent ? absent() : 1); }
                """, PIC);
        List<String> link = Workspace.words(
                LinkerCase.words(FIXED + " --unresolved-symbols=import-dynamic --no-entry --export-dynamic"),
                weak,
                "-o" + here.file("app.wasm"));
        here.run(Toolchain.wasmLd("22"), link).succeeded();
        String expected = load();
        assertThat(expected).contains("GOT.mem.absent_data").endsWith("\n1111\n");
        Workspace.sinter("link", link, "-O2").succeeded();
        assertThat(load()).isEqualTo(expected);
    }

    @Test
    void aLinkThatFindsNoSharedLibraryIsStatic() throws IOException {
        List<?> link = List.of("link", "-O2", "--no-entry", "--export=elsewhere", "--strip-all", here.file("other.o"));
        Workspace.sinter(link, "-o" + here.file("plain.wasm")).succeeded();
        Workspace.sinter(link, "-Bdynamic", "-o" + here.file("open.wasm")).succeeded();
        assertThat(here.file("open.wasm")).hasSameBinaryContentAs(here.file("plain.wasm"));
        Workspace.sinter(
                        link, "--unresolved-symbols=import-dynamic", "--allow-undefined", "-o" + here.file("open.wasm"))
                .succeeded();
        assertThat(here.file("open.wasm")).hasSameBinaryContentAs(here.file("plain.wasm"));
    }

    @Test
    void aLibrarysSectionsAreItsOwn() throws IOException {
        Path owner = here.compile("owner.c", "__attribute__((section(\"list\"), used)) int entry = 1;", PIC);
        Path walker = here.compile("walker.c", "extern int __start_list; int run(void) { return __start_list; }", PIC);
        Path library = here.file("liblist.so");
        Workspace.sinter("link", "-shared", owner, "--export=__start_list", "-o", library)
                .succeeded();
        List<?> link = List.of("-pie", "--no-entry", "--export=run", walker, library, "-o" + here.file("user.wasm"));
        assertThat(here.run(Toolchain.wasmLd("22"), link).errors()).contains("undefined symbol: __start_list");
        Workspace.sinter("link", link).refused("undefined symbol: __start_list");
    }

    @Test
    void usesMustAgreeWithTheLibrary() throws IOException {
        Workspace.sinter("link", library("", "-O0")).succeeded();
        List<String> flags = Workspace.words(
                LinkerCase.words(MOVABLE + " --experimental-pic --no-entry --export=run"),
                here.file("libdemo.so"),
                "-o" + here.file("user.wasm"));
        Path caller = here.compile("caller.c", "double square(double); int run(void) { return square(2); }", PIC);
        assertThat(here.run(Toolchain.wasmLd("22"), flags, caller).errors()).contains("error: function signature");
        Workspace.sinter("link", flags, caller).refused("signature mismatch: square", "libdemo.so", "caller.o");
        Workspace.sinter("link", flags, caller, "--no-shlib-sigcheck").succeeded();

        Path reader = here.compile("reader.c", "extern int square; int run(void) { return square; }", PIC);
        Workspace.sinter("link", flags, reader).refused("type mismatch: square");

        Path taker = here.compile("taker.c", "void square(void); void *run(void) { return square; }", PIC);
        Workspace.sinter("link", flags, taker).succeeded();
        assertThat(here.run(Tools.peer("wasm2wat"), "--inline-imports", "user.wasm")
                        .succeeded()
                        .text())
                .containsPattern("\"square\"\\) \\(type \\d+\\) \\(param i32\\) \\(result i32\\)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2 --strip-all"})
    void theMapLocatesALibrarysCodeAndData(String flags) throws IOException {
        String map = Workspace.sinter("link", library("", flags), "--print-map")
                .succeeded()
                .text();
        assertThat(map).contains("library.o:(apply)");
        String[] counter = map.lines()
                .filter(line -> line.endsWith(" counter"))
                .findFirst()
                .orElseThrow()
                .strip()
                .split(" +", 3);
        assertThat(Files.readAllBytes(here.file("libdemo.so"))[Integer.parseInt(counter[1], 16)])
                .isEqualTo((byte) 10);
        assertThat(here.run(Tools.peer("wasm-objdump"), "-x", "libdemo.so").text())
                .contains("<counter> - init i32=" + Integer.parseInt(counter[0], 16) + "\n");
    }

    @ParameterizedTest
    @CsvSource({"1, -g", "1, -flto", "2, -g", "2, -flto"})
    void eachThreadHasItsOwnVariables(int threads, String form) throws IOException {
        Path object = here.compile(
                "threads.c", Files.readString(SOURCES.resolve("threads.c")), PIC, "-matomics", "-mbulk-memory", form);
        List<String> sharing = threads == 1 ? List.of() : List.of("--shared-memory", "--export=__wasm_init_tls");
        List<String> link =
                Workspace.words("--experimental-pic", "-shared", sharing, object, "-o", here.file("threads.so"));
        List<Object> run = List.of(Tools.peer("node"), SOURCES.resolve("threads.mjs"), "threads.so", threads);
        String expected = threads == 1 ? "11210601\n12220702\n" : "11210601\n11210702\n12220803\n12220904\n";
        if (threads > 1) {
            here.run(Toolchain.wasmLd("22"), link).succeeded();
            assertThat(here.run(run).succeeded().text()).isEqualTo(expected);
        }
        for (String options : List.of("-O0", "-O2 -Bsymbolic")) {
            Workspace.sinter("link", link, LinkerCase.words(options), "--verify-ir")
                    .succeeded();
            assertThat(here.run(run).succeeded().text()).as(options).isEqualTo(expected);
        }
    }

    @Test
    void whatCannotBeLoadedIsRefused() throws IOException {
        Path fixed = here.compile("fixed.c", "int x; int *where(void) { return &x; }", "-fvisibility=default");
        String output = "-o" + here.file("refused.so");
        Workspace.sinter("link", "-shared", fixed, output).refused("where in", "-fPIC");
        Workspace.sinter("link", "-shared", here.file("library.o"), output).refused("undefined symbol: callback");
        Workspace.sinter("link", "-shared", fixed, "--global-base=16", output).refused("conflict");
        Workspace.sinter("link", library("", "-O0")).succeeded();
        Workspace.sinter("link", "--no-entry", here.file("libdemo.so"), output).refused("shared library", "-Bdynamic");
        List<?> withLibrary = List.of("link", "--no-entry", "-Bdynamic", here.file("libdemo.so"), output);
        Path direct = here.compile("direct.c", "extern int counter; int get(void) { return counter; }");
        Workspace.sinter(withLibrary, direct, "--export=get").refused("get in", "counter", "-fPIC");
        Workspace.sinter(withLibrary, "--emit-relocs").refused("--emit-relocs", "dynamic link");
    }
}
