package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** rustc must check an index that it gets from a caller. After inlining, the caller's own tests may decide that. */
class BoundsChecksTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | if i < items.len() { item(items, i) } else { 0 }
            true  | if i <= items.len() { item(items, i) } else { 0 }
            false | if items.len() > 300 { item(items, i & 255) } else { 0 }
            true  | if items.len() > 200 { item(items, i & 255) } else { 0 }
            false | if i < n && n <= items.len() { item(items, i) } else { 0 }
            false | (0..items.len()).fold(0, step(items))
            true  | (0..n).fold(0, step(items))
            """)
    void onlyTheChecksThatCanFailRemain(boolean canFail, String expression) throws IOException {
        Workspace here = new Workspace(folder);
        here.write("slices.rs", """
            #![no_std]
            #[inline(never)]
            #[no_mangle]
            pub fn item(items: &[u32], index: usize) -> u32 { items[index] }
            #[no_mangle]
            pub fn entry(items: &[u32], i: usize, n: usize) -> u32 { %s }
            """.formatted(expression.replace("step(items)", "|sum, k| sum ^ item(items, k)")));
        here.run(
                        Toolchain.rustc(),
                        "--target=wasm32-unknown-unknown",
                        "--crate-type=lib",
                        "--emit=obj",
                        "-Copt-level=s",
                        "slices.rs")
                .succeeded();

        assertThat(linked(here, "--skip-pass=decide")).contains("panic_bounds_check");
        assertThat(linked(here).contains("panic_bounds_check")).isEqualTo(canFail);
    }

    private static String linked(Workspace here, String... flags) {
        Path module = here.file("slices.wasm");
        List<String> options = List.of("-O2", "--verify-ir", "--no-entry", "--export=entry", "--allow-undefined");
        Workspace.sinter("link", options, List.of(flags), here.file("slices.o"), "-o", module)
                .succeeded();
        return Workspace.sinter("print", module).succeeded().text();
    }
}
