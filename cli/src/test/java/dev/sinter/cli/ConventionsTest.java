package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Well-defined C and C++ programs that go to the edge of what the optimiser assumes about linked objects: read-only data,
 * distinct objects, private frames and function pointers. Each prints at every level what the host's build prints.
 */
class ConventionsTest {
    /** Clang's -O0 keeps all in the frame, and the others fold offsets, merge globals and make tables of switches. */
    private static final List<String> COMPILATIONS = List.of("-O0", "-O2", "-Oz -msimd128 -mbulk-memory -mtail-call");

    static List<Path> sources() throws IOException {
        return Workspace.resources("conventions");
    }

    @ParameterizedTest
    @MethodSource("sources")
    void programsPrintWhatTheHostsBuildPrints(Path source, @TempDir Path scratch) throws Exception {
        Workspace here = new Workspace(scratch);
        String clang = source.toString().endsWith(".cpp") ? Toolchain.llvm("clang++") : Toolchain.clang();
        here.run(clang, "-O0", source, "-o", "native").succeeded();
        String expected = here.run(here.file("native")).succeeded().text();
        assertThat(expected).isNotEmpty();

        List<KnownCommand> programs = new ArrayList<>();
        for (String flags : COMPILATIONS) {
            List<String> words = LinkerCase.words(flags);
            String name = source.getFileName() + "-clang" + words.getFirst();
            here.run(clang, "--target=wasm32-wasi", "-fno-exceptions", words, "-c", source, "-o", name + ".o")
                    .succeeded();
            programs.add(new KnownCommand(name, List.of(here.file(name + ".o"), "-lc++", "-lc++abi"), expected));
        }
        Campaign.assertNoFailures(programs, _ -> Campaign.LEVELS, scratch);
    }
}
