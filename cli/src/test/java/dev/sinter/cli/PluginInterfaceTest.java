package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plugin can see and do, on objects, bitcode and finished modules. */
class PluginInterfaceTest {
    private static final String SOURCE = """
            #include <stdio.h>
            const char greeting[] = "hello";
            int counter;
            __attribute__((noinline)) int taken(int x) { return x ^ counter; }
            __attribute__((noinline)) int hidden(int x) { return (x & 7) * 3; }
            __attribute__((export_name("shown"))) int shown(int (*f)(int)) { return f(1) + (f == taken); }
            int main(int count, char **words) {
              for (int i = 0; i < count; i++) counter += hidden(i + 2);
              printf("%s %d\\n", greeting, shown(taken) + counter);
            }
            """;

    private static Workspace here;
    private static PluginShelf shelf;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        shelf = new PluginShelf(
                PluginShelf.compileClasses(Files.createDirectory(here.file("classes"))), here.file("plugins"));
        here.compile("object.c", SOURCE);
        here.compile("bitcode.c", SOURCE, "-flto");
        Toolchain.linkCommand(List.of(here.file("object.o")), "-O0", List.of(), here.file("finished.wasm"))
                .succeeded();
    }

    private static Outcome build(String input, String level, String plugin, String... flags) {
        List<?> arguments = Workspace.words(here.file(input), shelf.flag(), "--plugin=" + plugin, List.of(flags));
        return input.endsWith(".wasm")
                ? Workspace.sinter("opt", arguments, level, "--verify-ir", "-o", here.file("out.wasm"))
                : Toolchain.linkCommand(arguments, level, List.of(), here.file("out.wasm"));
    }

    static Stream<Arguments> builds() {
        return Stream.of("object.o", "bitcode.o", "finished.wasm")
                .flatMap(input -> Stream.of("-O0", "-O1", "-O2", "-Oz").map(level -> Arguments.of(input, level)));
    }

    @ParameterizedTest
    @MethodSource("builds")
    void everyBodyCanBeEditedAndAnImportAdded(String input, String level) throws IOException {
        shelf.add("counter", "CallCounter");
        build(input, level, "counter").succeeded();

        Outcome run = here.attempt("out.wasm");
        assertThat(run.text()).isEqualTo("hello 14\n");
        assertThat(run.status()).isEqualTo(42);
    }

    @ParameterizedTest
    @MethodSource("builds")
    void aCopyOrAFinishedModuleCanReplaceTheProgram(String input, String level) throws IOException {
        for (String point : List.of("early", "late")) {
            shelf.add("replacer", "Replacer", "Options: module", "Point: " + point);
            for (List<String> options : List.of(List.<String>of(), List.of("--plugin-option=replacer:module"))) {
                build(input, level, "replacer", options.toArray(String[]::new)).succeeded();
                assertThat(here.run(Tools.peer("wasm-objdump"), "-xj", "export", "out.wasm")
                                .text())
                        .contains("\"replacement\"")
                        .doesNotContain("\"discarded\"");
                assertThat(here.execute("out.wasm")).isEqualTo("hello 14\n");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"object.o", "bitcode.o"})
    void itSeesWhatIsReachableAndCanAskTheAnalyses(String input) throws IOException {
        shelf.add("inspector", "Inspector", "Point: early");

        assertThat(PluginShelf.notes(build(input, "-O2", "inspector")))
                .containsExactly(
                        "inspector: [c] link",
                        "inspector: taken: address-taken, names [counter]",
                        "inspector: hidden: names []",
                        "inspector: shown.command_export: exported, outside, names [shown, __wasm_call_dtors]",
                        "inspector: imports wasi_snapshot_preview1.fd_write",
                        "inspector: hidden gives Range[least=0, greatest=31]",
                        "inspector: greeting is constant, with [104, 101, 108, 108, 111, 0]",
                        "inspector: hidden is gone");
    }

    @Test
    void itBringsRulesAndALibrary() throws IOException {
        Path library =
                here.compile("extra.c", "#include <stdio.h>\nvoid farewell(void) { fputs(\"bye\\n\", stderr); }");
        Map<String, byte[]> files = Map.of(
                "wasm32/extra.o",
                Files.readAllBytes(library),
                "wrong.rules",
                "(version 1) (rule seven-is-none i32 (mul (and x 7) 3) => 0)".getBytes(StandardCharsets.UTF_8));
        shelf.add(
                "bringer",
                "Farewell",
                files,
                "Rules: wrong.rules",
                "Libraries: {target}/extra.o",
                "Symbols: farewell remove");

        build("object.o", "-O2", "bringer").succeeded();
        Outcome run = here.attempt("out.wasm").succeeded();
        assertThat(run.text() + run.errors()).isEqualTo("hello 2\nbye\n");
        assertThat(here.run(Tools.peer("wasm-objdump"), "-x", "out.wasm").text())
                .doesNotContain("path_unlink_file");
        build("finished.wasm", "-O2", "bringer").refused("bringer", "cannot join a finished module");
    }

    @Test
    void itEditsDataExportsAndBlocks() throws IOException {
        Path object = here.compile("edited.c", """
                #include <stdio.h>
                char word[] = "hello";
                __attribute__((noinline)) int scaled(int x) { return x * -40.5f; }
                __attribute__((export_name("apply"))) int apply(int (*f)(double)) { return f(2); }
                int main(int count, char **words) { printf("%s %d\\n", word, scaled(count)); }
                """);
        shelf.add("editor", "Editor", "Point: early");

        assertThat(PluginShelf.notes(build(object.toString(), "-O2", "editor"))).containsExactly("editor: [F64] [I32]");
        assertThat(here.execute("out.wasm")).isEqualTo("hippo -39\n");
        assertThat(here.run(Tools.peer("wasm-objdump"), "-x", "out.wasm").text())
                .doesNotContain("apply");
    }

    @Test
    void symbolsAreKeptUntilTheLastPluginThatListsThemHasRun() throws IOException {
        Path spare = here.compile("spare.c", "__attribute__((used)) int spare(int x) { return x * 77; }");
        shelf.add("first", "Borrower", "Point: early", "Symbols: stpcpy spare");
        shelf.add("second", "Borrower", "Symbols: stpcpy spare");

        assertThat(PluginShelf.notes(build("object.o", "-O2", "first", "--plugin=second", spare.toString())))
                .containsExactly("first: __stpcpy spare", "second: __stpcpy spare");
        assertThat(here.run(Tools.peer("wasm-objdump"), "-x", "out.wasm").text())
                .contains("<spare>")
                .doesNotContain("stpcpy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"early", "late"})
    void itCanPrintInAFormatThatTheProgramDoesNotUse(String point) throws IOException {
        Path object = here.compile("unbuffered.c", """
                #include <stdio.h>
                int main(int count, char **words) { setbuf(stdout, 0); printf("%d ", count); }
                """);
        shelf.add("printer", "Printer", "Point: " + point, "Symbols: printf");

        build(object.toString(), "-O2", "printer").succeeded();
        assertThat(here.execute("out.wasm")).isEqualTo("1 2a\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type      | the new body of hidden is invalid | has type i64, not i32
            dominance | the new body of hidden is invalid | does not dominate
            bodiless  | the function empty was given no body | IllegalStateException
            stale     | after runPasses | Samples.java:
            parallel  | nothing may change but the bodies | Samples.java:
            trespass  | no body but its own function's | Samples.java:
            null      | it must return its program | --no-plugin=faulty
            recursion | StackOverflowError | Samples.java:
            """)
    void aFaultNamesThePlugin(String fault, String message, String detail) throws IOException {
        shelf.add("faulty", "Faulty", "Options: fault", "Point: early");
        Files.deleteIfExists(here.file("out.wasm"));

        build("object.o", "-O0", "faulty", "--plugin-option=faulty:fault=" + fault)
                .refused("the plugin faulty", message, detail);
        assertThat(here.file("out.wasm")).doesNotExist();
    }

    @Test
    void dwarfStaysExactUnlessThePluginChangesSomething() throws IOException {
        shelf.add("reporter", "Reporter");
        shelf.add("marker", "Marker");
        List<?> link =
                Workspace.words("link", here.compile("debug.c", SOURCE, "-g"), Toolchain.runtime("command"), "-o", "-");

        assertThat(Workspace.sinter(link, shelf.flag(), "--plugin=reporter").output())
                .isEqualTo(Workspace.sinter(link).output());
        assertThat(Workspace.sinter(link, shelf.flag(), "--plugin=marker")
                        .succeeded()
                        .text())
                .contains(".debug_line", "debug.c")
                .doesNotContain(".debug_loc");
    }
}
