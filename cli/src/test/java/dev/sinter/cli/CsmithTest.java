package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random C programs, compiled at {@code -O0} and at {@code -O2}, print the same after Sinter's link as after wasm-ld's, and as native code. */
class CsmithTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 1);
    private static final int COUNT = Integer.getInteger("sinter.programs", 15);

    /** An object file that {@code scripts/prepare-csmith} made, in a folder that is named for its seed. */
    private record Program(Path object) implements Campaign.Subject {
        int seed() {
            return Integer.parseInt(object.getName(object.getNameCount() - 2).toString());
        }

        /** The two objects of one program meet different levels. */
        int turn() {
            return seed() + (stem().equals("O0") ? 0 : 1);
        }

        private String stem() {
            return object.getFileName().toString().replace(".o", "");
        }

        @Override
        public String name() {
            return "csmith-" + seed() + "-clang" + stem();
        }

        @Override
        public Engine.Host host() {
            return Engine.Host.COMMAND;
        }

        @Override
        public String expected(Engine engine, Path folder) throws IOException {
            return Files.readString(object.resolveSibling(stem() + ".expected"));
        }

        @Override
        public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) {
            return Toolchain.linkCommand(List.of(object), level, skippedPasses, output);
        }
    }

    @Test
    void programsKeepTheirChecksums(@TempDir Path scratch) throws Exception {
        Campaign.assertNoFailures(prepare(scratch), program -> Campaign.levelsOf(program.turn()), scratch);
    }

    @Test
    void nativeCodeHasTheSameChecksums(@TempDir Path scratch) throws Exception {
        List<NativeSubject> programs = prepare(scratch).stream()
                .map(program -> new NativeSubject(program, program.turn()))
                .toList();
        Campaign.assertNoFailures(programs, NativeSubject::levels, scratch);
    }

    private static List<Program> prepare(Path scratch) throws IOException {
        Tools.require(Path.of("/usr/bin/csmith"));
        List<Program> programs = new Workspace(scratch)
                .run(Workspace.ROOT.resolve("scripts/prepare-csmith"), COUNT, "--first-seed", FIRST)
                .succeeded()
                .text()
                .lines()
                .map(line -> new Program(Path.of(line)))
                .toList();
        assertThat(programs).hasSize(2 * COUNT);
        return programs;
    }
}
