package dev.sinter.cli;

import static dev.sinter.cli.PlantedTraps.STACKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sinter.link.output.ModuleImporter;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.Store;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.WasmFunction;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.validate.ModuleValidator;
import dev.sinter.x64.NativeCompiler;
import dev.sinter.x64.abi.Bounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lines and inlined frames are right after optimisation: in DWARF, in traps and in reports. */
class SourceLinesTest {
    private Workspace here;
    private PlantedTraps planted;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
        planted = new PlantedTraps(here);
    }

    @ParameterizedTest
    @CsvSource({
        "-gdwarf-4, --compress-relocations -O1 -O2 -O3 -Os -Oz",
        "-gdwarf-5 -O0, -O2",
        "-gdwarf-5 --target=wasm64, -O2",
        "-gdwarf-4 --target=wasm64, -Oz",
        "-g -flto, -O0 -O2 -Oz"
    })
    void aLinkKeepsEveryFrameAndMakesTheSameCode(String flags, String levels) throws IOException {
        List<String> inputs = planted.inputs(flags);
        for (String level : List.of(levels.split(" "))) {
            Path module = planted.make("app.wasm", "link", inputs, level);
            assertThat(planted.stacks(module)).as(level).isEqualTo(STACKS);
            assertSameCode(module, planted.make("bare.wasm", "link", inputs, level, "--strip-debug"));
        }
    }

    private static void assertSameCode(Path module, Path stripped) throws IOException {
        assertThat(PlantedTraps.customSections(stripped)).noneMatch(name -> name.startsWith(".debug"));
        assertThat(PlantedTraps.section(module, SectionId.CODE).toArray())
                .isEqualTo(PlantedTraps.section(stripped, SectionId.CODE).toArray());
    }

    @Test
    void theLinkAddsFramesOfItsOwnAndLeavesNoVariables() throws IOException {
        Path module = planted.make("app.wasm", "link", planted.inputs("-g"), "-O2");
        assertThat(planted.symbolise(module).getFirst()).as("V8's frames").hasSize(1);
        assertThat(here.run(Toolchain.llvm("llvm-dwarfdump"), module).text())
                .doesNotContain("DW_AT_location", "DW_AT_frame_base", "unused");
    }

    @Test
    void splitDwarfGetsAWarning() throws IOException {
        assertThat(Workspace.sinter("link", planted.inputs("-g -gsplit-dwarf"), "-O2", "-o", here.file("app.wasm"))
                        .succeeded()
                        .errors())
                .containsOnlyOnce("-gsplit-dwarf");
    }

    @Test
    void bitcodeJoinsTheExactDwarfOfObjects() throws IOException {
        Path module = planted.make(
                "app.wasm",
                "link",
                "-O0",
                "--no-entry",
                planted.compile("traps.c", "-gdwarf-5"),
                planted.compile("other.c", "-g -flto"));
        assertThat(planted.stacks(module)).isEqualTo(STACKS);
        assertThat(here.run(Toolchain.llvm("llvm-dwarfdump"), module).text()).contains("DW_AT_location");
    }

    @Test
    void aFunctionWithoutDwarfHasAFrameWithoutALine() throws IOException {
        Path module = planted.make(
                "app.wasm",
                "link",
                "-O2",
                "--no-entry",
                planted.compile("traps.c", "-g"),
                planted.compile("other.c", "-g0"));
        assertThat(planted.stacks(module).getFirst()).matches("divide \\S+:0, share traps.c:10, run traps.c:31");
    }

    @Test
    void aFinishedModuleKeepsThemHoweverOftenItIsOptimised() throws IOException {
        here.run(Toolchain.wasmLd("19"), planted.inputs("-g"), "-o", "linked.wasm")
                .succeeded();
        Path module = here.file("linked.wasm");
        for (String level : List.of("-O0", "-O1", "-O2", "-Oz")) {
            Path stripped = planted.make("bare.wasm", "opt", module, level, "--strip-debug");
            module = planted.make(level + ".wasm", "opt", module, level);
            assertThat(planted.stacks(module)).as(level).isEqualTo(STACKS);
            assertSameCode(module, stripped);
        }
    }

    @Test
    void sharedCodeHasTheRightLineOrNone() throws IOException {
        Path object = planted.compile("shared.c", "-g");
        for (String level : List.of("-O2", "-Os", "-Oz")) {
            List<String> stacks = planted.stacks(planted.make("app.wasm", "link", level, "--no-entry", object));
            assertThat(stacks).hasSize(7);
            for (int way = 0; way < stacks.size(); way++) {
                assertThat(stacks.get(way)).matches("(\\S+ \\S+:(0|" + (7 + way) + "), )+run shared.c:19");
            }
            assertThat(stacks.getFirst()).as("the twins").doesNotContain(":7");
            assertThat(stacks.getLast()).isEqualTo("alone shared.c:13, run shared.c:19");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void aTrapInTheJvmHasThem(String level) throws IOException {
        Path module = planted.make("app.wasm", "link", planted.inputs("-g"), level);
        try (CompiledModule compiled = CompiledModule.compile(Files.readAllBytes(module));
                Store store = new Store()) {
            WasmFunction run = store.instantiate(compiled, new Imports()).function("run");
            for (int way = 0; way < STACKS.size(); way++) {
                int argument = way;
                assertThat(describe(catchThrowableOfType(TrapException.class, () -> run.call(argument))))
                        .isEqualTo(STACKS.get(way));
            }
        }
    }

    private static String describe(TrapException trap) {
        return Arrays.stream(trap.getStackTrace(), 0, trap.wasmStack().size())
                .map(frame -> frame.getMethodName() + " "
                        + Path.of(frame.getFileName()).getFileName() + ":" + frame.getLineNumber())
                .collect(Collectors.joining(", "));
    }

    /** Lines 3 and 4 have traps of one kind. One check serves lines 6 and 7, and one both accesses of line 9. */
    @ParameterizedTest
    @CsvSource({"-O1,GUARD,6", "-O2,GUARD,6", "-O1,EXPLICIT,0", "-O2,EXPLICIT,0"})
    void machineCodeIsTheSameWithoutThem(String level, Bounds bounds, int lineOfPair) throws IOException {
        Path object = here.compile("pairs.c", """
                extern volatile int sink;
                __attribute__((export_name("pairs"))) void pairs(unsigned a, unsigned b, volatile int *p, volatile int *q) {
                  sink = 100 / a;
                  sink = 100 / b;

                  int first = p[0];
                  int second = p[1];
                  sink = first * second;
                  sink = q[0] * q[1];
                }
                """, "-g");
        List<String> inputs = planted.inputs("-g");
        Path module = planted.make("app.wasm", "link", inputs, object);
        Path stripped = planted.make("bare.wasm", "link", inputs, object, "--strip-debug");
        NativeBuild build = new NativeBuild(level, bounds, true, List.of());
        assertThat(machineCode(module, build)).isEqualTo(machineCode(stripped, build));
        try (CompiledModule compiled = build.compile(module);
                Instance instance = compiled.instantiate(new Imports())) {
            Stream<Object[]> calls = Stream.of(
                    new Object[] {0, 1, 8, 8}, new Object[] {1, 0, 8, 8}, new Object[] {1, 1, -8, 8}, new Object[] {
                        1, 1, 8, -8
                    });
            assertThat(calls.map(arguments -> catchThrowableOfType(
                                    TrapException.class,
                                    () -> instance.function("pairs").call(arguments)))
                            .map(trap -> Math.max(0, trap.getStackTrace()[0].getLineNumber())))
                    .containsExactly(3, 4, lineOfPair, 9);
        }
    }

    private static byte[] machineCode(Path file, NativeBuild build) throws IOException {
        Source source = new Source(file.toString(), Files.readAllBytes(file));
        WasmModule module = ModuleReader.read(source);
        return NativeCompiler.compile(
                        ModuleImporter.toProgram(module, ModuleValidator.validate(module, source)), build.settings())
                .image()
                .code();
    }

    @Test
    void anExecutableAndRunPrintThem() throws IOException {
        Path start = here.compile("start.c", "int run(int);\nvoid _start(void) { run(1); }\n");
        Path module = planted.make("app.wasm", "link", planted.inputs("-g"), start, "--entry=_start", "-O2");
        String report = """
                 trap: out of bounds memory access
                  at element (%1$s/other.c:4)
                  at fetch (%1$s/other.c:15)
                  at run (%1$s/traps.c:33)
                  at _start
                """.formatted(here.folder().toRealPath());

        assertThat(here.run(planted.make("app", "compile", module, "--bounds=explicit"))
                        .errors())
                .endsWith(report);
        assertThat(Workspace.sinter("run", module).errors()).endsWith(report);
    }

    @Test
    void aMemorySafetyReportHasThem() throws IOException {
        Path object = here.compile("heap.c", """
                #include <stdlib.h>
                static inline __attribute__((always_inline)) void poke(volatile int *at) { *at = 1; }
                __attribute__((noinline)) static void drop(int *block) { free(block); }
                int main(void) {
                  int *block = malloc(8);
                  poke(block);
                  drop(block);
                  poke(block + 1);
                }
                """, "-g", "-O0", "-ffile-compilation-dir=/src");
        Workspace.sinter(
                        "link",
                        object,
                        Toolchain.runtime("command"),
                        "-O2",
                        "--plugin=memory-safety",
                        "-o",
                        here.file("app.wasm"))
                .succeeded();

        assertThat(here.attempt("app.wasm")
                        .errors()
                        .replaceAll("0x\\p{XDigit}+", "ADDRESS")
                        .replaceAll(".*_start.*\n", ""))
                .isEqualTo("""
                        memory-safety: use-after-free: write of 4 bytes at ADDRESS
                            #0 poke (/src/heap.c:2)
                            #1 main (/src/heap.c:8)
                          ADDRESS is 4 bytes inside a block of 8 bytes at ADDRESS, allocated in
                            #0 malloc
                            #1 main (/src/heap.c:5)
                          and released in
                            #0 free
                            #1 drop (/src/heap.c:3)
                            #2 main (/src/heap.c:7)
                        """);
    }

    /** {@code -Dmutations} asks for more. */
    @ParameterizedTest
    @ValueSource(strings = {"-gdwarf-4", "-gdwarf-5"})
    void damagedDwarfCostsAWarningAndNoCode(String version) throws IOException {
        Path sound = planted.make("sound.wasm", "link", planted.inputs(version));
        byte[] code = PlantedTraps.section(planted.make("app.wasm", "opt", sound, "-O1"), SectionId.CODE)
                .toArray();
        List<Section> dwarf = PlantedTraps.sections(sound).all().stream()
                .filter(section -> section.name().startsWith(".debug"))
                .toList();
        Random random = new Random(1);
        int warnings = 0;
        for (int round = Integer.getInteger("mutations", 60); round > 0; round--) {
            byte[] bytes = Files.readAllBytes(sound);
            for (int count = 1 + random.nextInt(4); count > 0; count--) {
                Section victim = dwarf.get(random.nextInt(dwarf.size()));
                bytes[random.nextInt(victim.payload().start(), victim.payload().end())] =
                        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(-1, 8));
            }
            String errors = Workspace.sinter(
                            "opt", here.write("damaged.wasm", bytes), "-O1", "-o", here.file("app.wasm"))
                    .succeeded()
                    .errors();
            assertThat(errors).matches("(sinter: warning: damaged DWARF .*damaged.wasm: at offset .*\n  hint: .*\n)?");
            assertThat(PlantedTraps.section(here.file("app.wasm"), SectionId.CODE)
                            .toArray())
                    .isEqualTo(code);
            warnings += errors.isEmpty() ? 0 : 1;
        }
        assertThat(warnings).isGreaterThan(8);
    }
}
