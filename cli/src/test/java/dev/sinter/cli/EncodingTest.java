package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.Optimizer;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs each module under {@code src/test/resources/encoding}, as docs/testing.md describes. */
class EncodingTest {
    private static final Path ROOT = Path.of("src", "test", "resources", "encoding");

    @TestFactory
    List<DynamicTest> files(@TempDir Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(ROOT)) {
            return paths.sorted()
                    .map(file -> DynamicTest.dynamicTest(
                            file.getFileName().toString(), file.toUri(), () -> check(file, new Workspace(folder))))
                    .toList();
        }
    }

    private static void check(Path file, Workspace here) throws IOException {
        String text = Files.readString(file);
        List<String> settings = LinkerCase.words(directives(text, "opt").getFirst());
        List<String> skipped = Optimizer.passNames().stream()
                .filter(pass -> !settings.contains(pass))
                .map(pass -> "--skip-pass=" + pass)
                .toList();
        Path input = here.assemble("input.wasm", text);
        Path output = here.file("output.wasm");
        Workspace.sinter("opt", settings.getFirst(), "--verify-ir", "--strip-all", skipped, input, "-o", output)
                .succeeded();

        String code = here.run(Tools.peer("wasm2wat"), "--enable-exceptions", output)
                .succeeded()
                .text()
                .replaceAll("\\(;.*?;\\)|;;.*", "")
                .replaceAll("\\s+", " ");
        assertThat(code).contains(directives(text, "has"));
        for (String absent : directives(text, "lacks")) {
            assertThat(code).doesNotContain(absent);
        }
        try (Engine engine = new Engine()) {
            String expected = engine.observe(Engine.Host.EXPORTS, input);
            assertThat(expected).startsWith("valid\n").contains(" => ");
            assertThat(engine.observe(Engine.Host.EXPORTS, output)).isEqualTo(expected);
        }
    }

    private static List<String> directives(String text, String name) {
        String prefix = ";; " + name + ":";
        return text.lines()
                .map(String::strip)
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).strip())
                .toList();
    }
}
