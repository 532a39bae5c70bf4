package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.Optimizer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The link step by step: {@code --emit=program}, {@code opt --passes} and {@code --save-temps}. */
class StepsTest {
    private static Shapes object;
    private static Shapes bitcode;

    private Shapes shapes = object;

    private Workspace here;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        object = Shapes.compiledIn(new Workspace(folder.resolve("object")));
        bitcode = Shapes.compiledIn(new Workspace(folder.resolve("bitcode")), "-flto");
    }

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "-O0,false",
        "-O1,false",
        "-O2,false",
        "-O3,false",
        "-Os,false",
        "-Oz,false",
        "-O0,true",
        "-O1,true",
        "-O2,true",
        "-Oz,true"
    })
    void everyWayOfTakingTheStepsGivesTheBytesOfOneLink(String level, boolean isBitcode) throws IOException {
        shapes = isBitcode ? bitcode : object;
        byte[] expected = shapes.linked("app.wasm", level);
        Path waiting = save("waiting", level);
        // Without a level strings are merged, and bitcode is optimised, which -O0 cannot undo.
        Path plain = level.equals("-O0") ? waiting : save("plain");
        Path optimised = opt(plain, level, "--threads=1");

        assertThat(finish(waiting)).hasBinaryContent(expected);
        assertThat(finish(plain, level)).hasBinaryContent(expected);
        assertThat(finish(optimised)).hasBinaryContent(expected);
        assertThat(finish(optimised, level)).hasBinaryContent(expected);
        assertThat(here.execute(here.file("app.wasm"))).isEqualTo(Shapes.PRINTS);
    }

    @Test
    void withoutALevelDwarfStaysAndOptTakesTheLinksLevel() {
        assertThat(finish(save("plain"))).hasBinaryContent(shapes.linked("app.wasm"));
        assertThat(finish(opt(save("plain")))).hasBinaryContent(shapes.linked("app.wasm", "-O2"));
        assertThat(finish(opt(save("small", "-Oz")))).hasBinaryContent(shapes.linked("app.wasm", "-Oz"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--strip-all", "--strip-debug", "--compress-relocations", "--no-demangle"})
    void flagsAboutTheOutputMayComeWithEitherStep(String flag) {
        byte[] expected = shapes.linked("app.wasm", flag);
        assertThat(finish(save("early", flag))).hasBinaryContent(expected);
        assertThat(finish(save("late"), flag)).hasBinaryContent(expected);
    }

    @Test
    void bitcodeIsSavedBeforeItsDefaultLevelWithItsStackSlots() {
        shapes = bitcode;
        Path program = save("plain");
        assertThat(Workspace.sinter("print", program).succeeded().text()).contains("stack.slot");
        assertThat(finish(program)).hasBinaryContent(shapes.linked("app.wasm"));
    }

    @Test
    void chosenPassesRunInTheirOrderAndNoOthersRun() {
        String report = Workspace.sinter(
                        "opt",
                        save("plain", "-S"),
                        "--passes=sink,prune,simplify,inline,dead-code",
                        "--skip-pass=simplify",
                        "--time-passes",
                        "-o",
                        "-")
                .succeeded()
                .errors();
        assertThat(report).containsSubsequence("  sink\n", "  prune\n", "  inline\n", "  dead-code\n");
        assertThat(report).doesNotContain("simplify", "order-indices");
    }

    @Test
    void chosenPassesMayBeSpreadOverCommandsAndReplaceTheLevels() throws IOException {
        byte[] together =
                Files.readAllBytes(finish(opt(save("plain", "-O2"), "--passes=inline,simplify,prune,dead-code")));
        Path apart = opt(opt(opt(save("plain"), "--passes=inline,simplify"), "--passes=prune"), "--passes=dead-code");
        assertThat(finish(apart)).hasBinaryContent(together);
        assertThat(together.length).isGreaterThan(shapes.linked("app.wasm", "-O2").length);
        assertThat(Files.size(finish(apart, "-O2"))).isLessThan(together.length);
    }

    /** Here passes meet code that no level shows them, such as the outliner's. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void passesAreRightInAnyOrder(int seed) throws IOException {
        shapes = seed == 1 ? object : bitcode;
        List<String> passes = new ArrayList<>(Optimizer.choosableNames());
        Collections.shuffle(passes, new Random(seed));
        List<String> flags = List.of("-Oz", "--verify-ir", "--passes=" + String.join(",", passes));
        assertThat(here.execute(finish(opt(save("plain"), flags), "-O2")))
                .as("%s", flags)
                .isEqualTo(Shapes.PRINTS);
        Path module = here.write("module.wasm", shapes.linked("module.wasm", "-S"));
        assertThat(here.execute(opt(module, flags))).as("%s", flags).isEqualTo(Shapes.PRINTS);
    }

    @Test
    void saveTempsKeepsEachStageAsTheStepsWriteIt() throws IOException {
        Workspace.sinter("link", shapes.inputs(), "-O1", "--save-temps", "-o", here.file("kept.wasm"))
                .succeeded();
        assertThat(here.file("kept.wasm.merged.program")).hasSameBinaryContentAs(save("app", "-O1"));
        assertThat(here.file("kept.wasm.optimised.program")).hasSameBinaryContentAs(opt(here.file("app.program")));

        Workspace.sinter("compile", "-O1", here.file("app.program"), "--save-temps", "-o", here.file("app"))
                .succeeded();
        assertThat(here.file("app.optimised.program")).hasSameBinaryContentAs(here.file("kept.wasm.optimised.program"));
        assertThat(here.file("app.linked.wasm")).hasBinaryContent(shapes.linked("app.wasm", "-O1"));
        assertThat(here.file("app.native.h")).content().contains("program_instantiate");
        assertThat(here.file("app.native.o")).isNotEmptyFile();
        assertThat(here.run(here.file("app")).succeeded().text()).isEqualTo(Shapes.PRINTS);
    }

    @Test
    void theOtherCommandsTakeASavedProgram() throws IOException {
        Path program = save("app", "-O1");
        Path module = here.write("app.wasm", shapes.linked("app.wasm", "-O1"));
        List<String> object = List.of(
                "compile",
                "-O1",
                "--emit=obj",
                "-o",
                "-",
                "--header",
                here.file("app.h").toString());
        assertThat(Workspace.sinter(object, program).succeeded().output())
                .isEqualTo(Workspace.sinter(object, module).succeeded().output());
        assertThat(here.run(HostTools.sinter(), "run", "-O1", program)
                        .succeeded()
                        .text())
                .isEqualTo(Shapes.PRINTS);
        assertThat(Workspace.sinter("size", program).succeeded().text()).contains("shapes.o");
        assertThat(Workspace.sinter("print", program, "--function=__original_main")
                        .succeeded()
                        .text())
                .contains("@shapes", "@qsort");
        assertThat(Workspace.sinter("print", "-O2", program).succeeded().text()).contains("@circle");
    }

    @Test
    void refusesWhatAStepCannotDo() {
        Path program = save("app");
        List<Object> output = List.of("-o", here.file("out"));
        Workspace.sinter("link", program, "--export=main", output).refused("--export comes too late", "app.program");
        Workspace.sinter("link", program, shapes.object(), output)
                .refused("app.program", "saved program", "only input");
        Workspace.sinter("link", shapes.inputs(), "--emit=program", "-M", output)
                .refused("no addresses");
        Workspace.sinter("link", program, "--emit=bitcode", output).refused("--emit", "wasm, program");
        Workspace.sinter("link", program, "--save-temps", "-o", "-").refused("--save-temps", "-o");
        Workspace.sinter("opt", program, "--passes=inline,hoist", output).refused("'hoist'", "simplify");
        assertThat(here.file("out")).doesNotExist();
        assertThat(Workspace.sinter("opt", "-O0", program, "-o", here.file("out.wasm"))
                        .succeeded()
                        .errors())
                .contains("warning: ", "not yet a module");
    }

    /** The checksum is made to fit, so that the changes get as far as they can. */
    @Test
    void noChangeToASavedProgramCrashesALaterStep() throws IOException {
        byte[] whole = Files.readAllBytes(Workspace.RESOURCES.resolve("steps/version-1.program"));
        Random random = new Random(Long.getLong("sinter.seed", 1));
        int refusals = 0;
        for (int at = 16; at < whole.length; at++) {
            ByteBuffer changed = ByteBuffer.wrap(whole.clone()).order(ByteOrder.LITTLE_ENDIAN);
            changed.put(at, (byte) (whole[at] ^ 1 << random.nextInt(Byte.SIZE)));
            CRC32 checksum = new CRC32();
            checksum.update(changed.array(), 16, whole.length - 16);
            Path file = here.write(
                    "changed.program",
                    changed.putInt(12, (int) checksum.getValue()).array());
            Outcome outcome = Workspace.sinter("link", file, at % 2 == 0 ? "-O0" : "-O2", "--threads=1", "-o", "-");
            assertThat(outcome.status())
                    .as("change at %d: %s", at, outcome.errors())
                    .isIn(Main.SUCCESS, Main.BAD_INPUT);
            refusals += outcome.status() == Main.BAD_INPUT ? 1 : 0;
        }
        assertThat(refusals).isGreaterThan(whole.length / 4);
    }

    /** Never replace this file. A new version of the format adds its own. */
    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2", "-Oz"})
    void aProgramOfTheFirstVersionStillRuns(String level) throws IOException {
        Path module = finish(Workspace.RESOURCES.resolve("steps/version-1.program"), level);
        assertThat(here.execute(module)).isEqualTo("saved 42\n");
    }

    /** The same for the second, which holds the lines of bitcode. */
    @Test
    void aProgramOfTheSecondVersionStillRunsAndHasItsLines() throws IOException {
        Path module = finish(Workspace.RESOURCES.resolve("steps/version-2.program"), "-O2");
        assertThat(Workspace.sinter("run", module).errors())
                .contains("at divide (/src/saved.c:2)", "at _start (/src/saved.c:3)");
    }

    private Path save(String stem, Object... flags) {
        Path program = here.file(stem + ".program");
        Workspace.sinter("link", shapes.inputs(), List.of(flags), "--emit=program", "-o", program)
                .succeeded();
        return program;
    }

    private Path opt(Path input, Object... flags) {
        Path output = Path.of(input + ".opt");
        Workspace.sinter("opt", input, Workspace.words(flags), "-o", output).succeeded();
        return output;
    }

    private Path finish(Path program, Object... flags) {
        Workspace.sinter("link", program, List.of(flags), "-o", here.file("app.wasm"))
                .succeeded();
        return here.file("app.wasm");
    }
}
