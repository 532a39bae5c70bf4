package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real compiler drivers link through {@code bin/sinter-ld}. */
class DriverTest {
    private static final Path LINKER = Workspace.ROOT.resolve("bin/sinter-ld");
    private static final Path PROGRAMS = Workspace.ROOT.resolve("bench/src");

    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Wl,-O0", "-Wl,-O2"})
    void clangLinksC(String level) throws IOException {
        List<Object> source = List.of("-O2", "-ffp-contract=off", PROGRAMS.resolve("kernels_main.c"));
        here.run(Toolchain.clang(), source, "-o", "native").succeeded();
        here.run(Toolchain.clang(), source, "--target=wasm32-wasi", "-msimd128", "-fuse-ld=" + LINKER, level)
                .succeeded();

        assertRunsLikeNative("a.out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Wl,-O0", "-Wl,-Oz"})
    void clangLinksCxx(String level) throws IOException {
        here.write("main.cpp", """
                #include <iostream>
                #include <map>
                #include <sstream>
                int main() {
                  std::istringstream words("to be or not to be");
                  std::map<std::string, int> counts;
                  for (std::string word; words >> word;) counts[word]++;
                  for (auto &[word, count] : counts) std::cout << word << '=' << count / 2.0 << ' ';
                }
                """);
        here.run(
                        Toolchain.llvm("clang++"),
                        "--target=wasm32-wasi",
                        "-fno-exceptions",
                        "main.cpp",
                        "-fuse-ld=" + LINKER,
                        level)
                .succeeded();

        assertThat(here.execute("a.out")).isEqualTo("be=1 not=0.5 or=0.5 to=1 ");
    }

    /** rustc passes its own level on to the linker. */
    @ParameterizedTest
    @ValueSource(strings = {"-Copt-level=0", "-Copt-level=3"})
    void rustcLinks(String level) throws IOException {
        List<Object> rustc = List.of(Toolchain.rustc(), "--edition=2021", level, PROGRAMS.resolve("rust_main.rs"));
        here.run(rustc, "-Clinker=cc", "-o", "native").succeeded();
        here.run(
                        rustc,
                        "--target=wasm32-unknown-unknown",
                        "--crate-type=cdylib",
                        "-Clinker=" + LINKER,
                        "-o",
                        "rust.wasm")
                .succeeded();

        assertRunsLikeNative("rust.wasm");
    }

    @Test
    void clangShowsTheLinkersErrors() throws IOException {
        here.write("main.c", "int absent(void); int main(void) { return absent(); }");

        here.run(Toolchain.clang(), "--target=wasm32-wasi", "main.c", "-fuse-ld=" + LINKER)
                .refused("undefined symbol: absent");
    }

    private void assertRunsLikeNative(String module) throws IOException {
        assertThat(here.execute(module))
                .isNotEmpty()
                .isEqualTo(here.run(here.file("native")).succeeded().text());
    }
}
