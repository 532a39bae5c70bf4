package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random C programs, as objects and as bitcode, print the same after Sinter's link as after wasm-ld's, and as native code. */
class CsmithTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 1);
    private static final int COUNT = Integer.getInteger("sinter.programs", 6);
    private static final List<String> ALL_LEVELS = List.of("-O0", "-O1", "-O2", "-O3", "-Os", "-Oz");

    /** An object or bitcode file that {@code scripts/prepare-csmith} made, in a folder that is named for its seed. */
    private record Program(Path object, List<String> flags) implements Campaign.Subject {
        int seed() {
            return Integer.parseInt(object.getName(object.getNameCount() - 2).toString());
        }

        /** The files of one program meet different levels. */
        int turn() {
            return seed() + Integer.parseInt(stem().substring(1));
        }

        private String stem() {
            return object.getFileName().toString().substring(0, 2);
        }

        private boolean isBitcode() {
            return object.toString().endsWith(".bc");
        }

        @Override
        public String name() {
            return "csmith-" + seed() + "-clang" + stem() + (isBitcode() ? "-flto" : "");
        }

        @Override
        public Engine.Host host() {
            return Engine.Host.COMMAND;
        }

        @Override
        public String expected(Engine engine, Path folder) throws IOException {
            return Files.readString(object.resolveSibling((isBitcode() ? "O0" : stem()) + ".expected"));
        }

        @Override
        public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) {
            return Toolchain.linkCommand(Workspace.words(object, flags), level, skippedPasses, output);
        }
    }

    @Test
    void programsKeepTheirChecksums(@TempDir Path scratch) throws Exception {
        Campaign.assertNoFailures(prepare(scratch, false), program -> Campaign.levelsOf(program.turn()), scratch);
    }

    @Test
    void bitcodeHasTheSameChecksums(@TempDir Path scratch) throws Exception {
        Campaign.assertNoFailures(
                prepare(scratch, true), program -> Campaign.levelsOf(program.turn(), ALL_LEVELS), scratch);
    }

    @Test
    void nativeCodeHasTheSameChecksums(@TempDir Path scratch) throws Exception {
        List<NativeSubject> programs = prepare(scratch, false).stream()
                .map(program -> new NativeSubject(program, program.turn()))
                .toList();
        Campaign.assertNoFailures(programs, NativeSubject::levels, scratch);
    }

    /** A report would end the run, and so change what it shows. */
    @Test
    void safetyChecksFindNothing(@TempDir Path scratch) throws Exception {
        List<Program> programs = Stream.concat(prepare(scratch, false).stream(), prepare(scratch, true).stream())
                .map(program -> new Program(program.object, List.of("--plugin=memory-safety")))
                .toList();
        Campaign.assertNoFailures(programs, program -> Campaign.levelsOf(program.turn(), ALL_LEVELS), scratch);
    }

    private static List<Program> prepare(Path scratch, boolean asBitcode) throws IOException {
        Tools.require(Path.of("/usr/bin/csmith"));
        List<Program> programs = new Workspace(scratch)
                .run(Workspace.ROOT.resolve("scripts/prepare-csmith"), COUNT, "--first-seed", FIRST)
                .succeeded()
                .text()
                .lines()
                .map(line -> new Program(Path.of(line), List.of()))
                .filter(program -> program.isBitcode() == asBitcode)
                .toList();
        assertThat(programs).hasSize((asBitcode ? 3 : 2) * COUNT);
        return programs;
    }
}
