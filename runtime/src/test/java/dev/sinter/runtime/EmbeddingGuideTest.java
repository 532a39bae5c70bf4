package dev.sinter.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example in docs/embedding.md compiles, and prints what the page says. */
class EmbeddingGuideTest {
    private static final Path GUIDE = Path.of(System.getProperty("sinter.root", ".."), "docs/embedding.md");

    @TempDir
    Path folder;

    private static String firstBlock(String language) throws IOException {
        String guide = Files.readString(GUIDE);
        int start = guide.indexOf("```" + language + "\n") + language.length() + 4;
        return guide.substring(start, guide.indexOf("```", start));
    }

    @BeforeEach
    void extract() throws IOException {
        Files.write(folder.resolve("average.wasm"), Modules.assemble(firstBlock("wat")));
        Files.writeString(folder.resolve("Example.java"), firstBlock("java"));
    }

    @Test
    void runsOnTheClassPath() throws Exception {
        compile("-cp", Jdk.CLASS_PATH, folder + "/Example.java");
        assertPrintsAsShown(
                "--enable-native-access=ALL-UNNAMED", "-cp", Jdk.CLASS_PATH + ":classes", "example.Example");
    }

    @Test
    void runsOnTheModulePath() throws Exception {
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"), "module example { requires dev.sinter.runtime; opens example; }");
        String modules = Stream.of(Jdk.CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> entry.matches(".*/(target/classes|sinter-\\w+-[\\d.]+\\.jar|fastutil-core-[^/]+)"))
                .collect(Collectors.joining(File.pathSeparator));
        compile("-p", modules, descriptor.toString(), folder + "/Example.java");
        assertPrintsAsShown(
                "--enable-native-access=dev.sinter.runtime",
                "-p",
                modules + ":classes",
                "-m",
                "example/example.Example");
    }

    private void compile(String... arguments) {
        String[] all = Stream.concat(
                        Stream.of("-Xlint:all,-path", "-Werror", "-d", folder + "/classes"), Stream.of(arguments))
                .toArray(String[]::new);
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, all))
                .isZero();
    }

    private void assertPrintsAsShown(String... arguments) throws IOException, InterruptedException {
        assertThat(Jdk.run(folder, arguments)).isEqualTo(firstBlock("text"));
        assertThat(folder.resolve("cache")).isNotEmptyDirectory();
    }
}
