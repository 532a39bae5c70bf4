package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.Optimizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Modules full of repeats do the same under V8 after the passes that share code, and are smaller. */
class SharingTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.modules", 40);

    @ParameterizedTest
    @CsvSource({"outline, 0.8", "merge-similar, 0.8"})
    void behaviourIsKept(String pass, double shareAtMost, @TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        Path output = here.file("output.wasm");
        long before = 0;
        long after = 0;
        try (Engine engine = new Engine()) {
            for (int seed = FIRST; seed < FIRST + COUNT; seed++) {
                Path input = here.assemble("input.wasm", RepetitiveModule.generate(seed));
                String expected = engine.observe(Engine.Host.EXPORTS, input);
                assertThat(expected).startsWith("valid\n");
                before += optimise(input, List.of("prune"), output);
                after += optimise(input, List.of("prune", pass), output);
                assertThat(engine.observe(Engine.Host.EXPORTS, output))
                        .as("-Dsinter.seed=%d", seed)
                        .isEqualTo(expected);
            }
        }
        assertThat((double) after / before).isLessThan(shareAtMost);
    }

    @Test
    void noSelectorHasMoreParametersThanEnginesAllow(@TempDir Path folder) throws IOException {
        String type = "(type $wide (func (param" + " i32".repeat(1000) + ")))";
        String callees = "(func $a (type $wide)) (func $b (type $wide) unreachable) (func $c (param i32))";
        String start = "(call $c (i32.const 1000000))".repeat(1000) + " i32.const 0".repeat(1000);
        String callers = "(func (export \"a\") " + start + " call $a) (func (export \"b\") " + start + " call $b)";
        Workspace here = new Workspace(folder);
        Path input = here.assemble("input.wasm", "(module " + type + callees + callers + ")");
        Path output = here.file("output.wasm");
        optimise(input, List.of("merge-similar"), output);
        try (Engine engine = new Engine()) {
            String expected = engine.observe(Engine.Host.EXPORTS, input);
            assertThat(expected).startsWith("valid\n");
            assertThat(engine.observe(Engine.Host.EXPORTS, output)).isEqualTo(expected);
        }
    }

    /** Returns the size of the output. */
    private static long optimise(Path input, List<String> passes, Path output) throws IOException {
        List<String> skipped = Optimizer.passNames().stream()
                .filter(pass -> !passes.contains(pass))
                .map(pass -> "--skip-pass=" + pass)
                .toList();
        Workspace.sinter("opt", "-Oz", "--verify-ir", "--strip-all", "--threads=1", skipped, input, "-o", output)
                .succeeded();
        return Files.size(output);
    }
}
