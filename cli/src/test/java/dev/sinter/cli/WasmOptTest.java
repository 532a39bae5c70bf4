package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.driver.Job;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sinter-opt}, with the command lines that toolchains give wasm-opt. */
class WasmOptTest {
    private static final Path PROGRAM = Workspace.ROOT.resolve("bin/sinter-opt");
    private static final String GREETING = """
            #include <stdio.h>
            int main(void) { int sum = 0; for (int i = 0; i < 9; i++) sum += i; putchar('0' + sum % 10); }
            """;

    private static Path linked;
    private Workspace here;

    @BeforeAll
    static void link(@TempDir Path folder) throws IOException {
        Workspace shared = new Workspace(folder);
        shared.write("main.c", GREETING);
        shared.run(Toolchain.clang(), "--target=wasm32-wasi", "main.c", "-o", "linked.wasm")
                .succeeded();
        linked = shared.file("linked.wasm");
    }

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        Files.copy(linked, here.file("in.wasm"));
    }

    /** Those of clang, wasm-pack, TinyGo without its scheduler, Emscripten and Kotlin. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "in.wasm -O4 -o in.wasm",
                "in.wasm -o out.wasm -O",
                "-Oz -g in.wasm --output out.wasm",
                "--strip-target-features --post-emscripten -O2 --low-memory-unused --zero-filled-memory"
                        + " --pass-arg=directize-initial-contents-immutable --no-stack-ir in.wasm -o in.wasm --mvp-features"
                        + " --enable-bulk-memory --enable-sign-ext --enable-call-indirect-overlong",
                "--enable-gc --enable-reference-types --enable-exception-handling --enable-bulk-memory"
                        + " --enable-nontrapping-float-to-int --no-inline=kotlin.wasm.internal.throwValue"
                        + " --inline-functions-with-loops --traps-never-happen --fast-math --closed-world --type-ssa"
                        + " -O3 -O3 --gufa -O3 --type-merging -O3 -Oz in.wasm -o out.wasm"
            })
    void optimisesForEachToolchain(String line) throws IOException {
        wasmOpt(line).succeeded();
        Path result = here.file(line.contains("out.wasm") ? "out.wasm" : "in.wasm");
        assertThat(codeSize(result)).isLessThan(codeSize(linked));
        assertThat(here.execute(result)).isEqualTo("6");
    }

    @Test
    void clangFindsItAsWasmOpt() throws IOException {
        Files.createSymbolicLink(here.file("wasm-opt"), PROGRAM);
        here.write("main.c", GREETING);
        here.with("PATH", here.folder() + ":" + System.getenv("PATH"))
                .run(Toolchain.clang(), "--target=wasm32-wasi", "-O2", "main.c")
                .succeeded();
        assertThat(customSections("a.out")).contains("producers").doesNotContain("name");
        assertThat(here.execute("a.out")).isEqualTo("6");
    }

    /** TinyGo scans the version up to the parenthesis, and Emscripten takes the third word. */
    @Test
    void aCopyFindsSinterOnThePathAndGivesAVersion() throws IOException {
        Path copy = Files.copy(PROGRAM, here.file("wasm-opt"));
        here.with("PATH", "/usr/bin:/bin").run(copy, "--version").refused("found no sinter");
        Outcome found = here.with("PATH", PROGRAM.getParent() + ":" + System.getenv("PATH"))
                .run(copy, "--version");
        assertThat(found.succeeded().text()).matches("wasm-opt version \\d+ \\(.*\\)\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-g",
                "-g --strip-dwarf",
                "--strip-debug --strip-producers",
                "--strip-target-features",
                "--strip-target-features --emit-target-features"
            })
    void keepsTheSectionsThatWasmOptKeeps(String flags) throws IOException {
        wasmOpt("in.wasm -o ours.wasm " + flags).succeeded();
        here.run(Tools.peer("wasm-opt"), LinkerCase.words("in.wasm -o theirs.wasm " + flags))
                .succeeded();
        assertThat(customSections("ours.wasm")).hasSameElementsAs(customSections("theirs.wasm"));
    }

    @ParameterizedTest
    @CsvSource({
        "-g, 0",
        "--optimize-level=3 --shrink-level=1 --optimize-stack-ir, 0",
        "--dce, 2",
        "-O0 --vacuum -s 2, z",
        "-O1, 1",
        "-Oz -O4, 3",
        "-Oz -O0, 0",
        "-O, s",
        "-O -ol 100 -s 100, z"
    })
    void choosesALevel(String line, char level) {
        assertThat(new WasmOptLine(LinkerCase.words(line)).level()).isEqualTo(level);
    }

    @Test
    void dropsUnusedImportsAsWasmOptDoes() throws IOException {
        here.assemble("in.wasm", """
   (module (import "env" "dead" (func)) (import "env" "idle" (global i32)) (import "env" "live" (func $live))
     (func (export "f") (call $live)))
   """);
        wasmOpt("in.wasm -O -o out.wasm").succeeded();
        assertThat(ModuleReader.read(Job.read(here.file("out.wasm"))).imports())
                .extracting(WasmModule.Import::name)
                .containsExactly("live");
    }

    @Test
    void keepsTheMapUnlessTheModuleIsWrittenToo() throws IOException {
        String text = "{\"version\": 3, \"sources\": [], \"mappings\": \"\"}";
        Path map = here.write("app.map", text);
        wasmOpt("in.wasm -O2 -ism %s -osm %<s -o /dev/full".formatted(map)).refused("/dev/full");
        assertThat(map).hasContent(text);
        wasmOpt("in.wasm -O2 -ism %s -osm %<s -osu app.map -o in.wasm".formatted(map))
                .succeeded();
        assertThat(map).content().isNotEqualTo(text);
        assertThat(customSections("in.wasm")).contains("sourceMappingURL");
    }

    @Test
    void emitsExnrefOnlyIfThatIsTheFormAlready() throws IOException {
        here.assemble("new.wasm", "(module (func (export \"f\") block try_table (catch_all 0) end end))");
        wasmOpt("new.wasm --emit-exnref -O2 -o out.wasm").succeeded();
        here.assemble("old.wasm", "(module (func (export \"f\") try catch_all end))");
        wasmOpt("old.wasm --emit-exnref -o out.wasm").refused("--emit-exnref", "legacy form");
    }

    @ParameterizedTest
    @CsvSource({
        "--asyncify -Oz -g, --asyncify is not supported",
        "--minify-imports-and-exports-and-modules, --minify-imports-and-exports-and-modules is not supported",
        "--set-globals=a=1, --set-globals is not supported",
        "-S, -S is not supported",
        "--enable-magic, unknown option: --enable-magic",
        "-O=2, unknown option: -O=2",
        "-ol high, invalid value for -ol",
        "-ism, -ism needs a value",
        "other.wasm, more than one module"
    })
    void refusesByNameAndWritesNothing(String flags, String message) {
        wasmOpt("in.wasm -o out.wasm " + flags).refused(message);
        assertThat(here.file("out.wasm")).doesNotExist();
    }

    @Test
    void acceptsALoweringOnlyIfThereIsNothingToLower() throws IOException {
        String shifts = "(module (func (export \"f\") (param i32) (result i32) local.get 0 %s))";
        here.assemble("old.wasm", shifts.formatted("i32.const 24 i32.shl i32.const 24 i32.shr_s"));
        wasmOpt("old.wasm --signext-lowering -O2 -o out.wasm").succeeded();
        here.run(Tools.peer("wasm-validate"), "--disable-sign-extension", "out.wasm")
                .succeeded();

        here.assemble("new.wasm", shifts.formatted("i32.extend8_s"));
        wasmOpt("new.wasm --signext-lowering -o out.wasm").refused("--signext-lowering", "uses sign-ext");
    }

    @Test
    void onlyValidatesWithoutAnOutput() throws IOException {
        assertThat(wasmOpt("in.wasm -O2").succeeded().errors()).contains("only validated");
        assertThat(wasmOpt("in.wasm --quiet").succeeded().errors()).isEmpty();
        here.write("text.wasm", "(module)");
        wasmOpt("text.wasm --quiet").refused("text.wasm");
    }

    @Test
    void knowsEveryOptionOfWasmOpt() throws IOException {
        String help = here.run(Tools.peer("wasm-opt"), "--help").succeeded().text();
        List<String> names = Pattern.compile("(?m)(?<=^ {2,3}|^  --[\\w-]{1,60},)-[\\w-]+")
                .matcher(help)
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(names).contains("--asyncify", "-tnh", "-Oz");
        assertThat(names).filteredOn(name -> WasmOptOption.named(name) == null).isEmpty();
    }

    private Outcome wasmOpt(String line) {
        return Workspace.sinter(
                "wasm-opt",
                LinkerCase.words(line).stream()
                        .map(word -> word.endsWith(".wasm") ? here.file(word) : word)
                        .toList());
    }

    private List<String> customSections(String module) {
        return ModuleReader.read(Job.read(here.file(module))).customSections().stream()
                .map(CustomSection::name)
                .toList();
    }

    private static int codeSize(Path module) {
        return Sections.split(Job.read(module)).find(SectionId.CODE).payload().length();
    }
}
