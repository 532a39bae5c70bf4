package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in docs/library.md compile against the public package alone, and do what the page says. */
class LibraryGuideTest {
    private static final Pattern FILE_NAME = Pattern.compile("(?:^// |public class )([\\w.]+)");

    @Test
    void theExamplesRun(@TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        for (String source : blocks("c")) {
            here.write(nameOf(source), source);
        }
        here.compile("area.c", List.of("-flto"));
        here.compile("scale.c", List.of());
        List<String> javac = new ArrayList<>(List.of("-Xlint:all,-path", "-Werror", "-d", folder.toString()));
        javac.addAll(libraryOptions());
        for (String source : blocks("java")) {
            javac.add(here.write(nameOf(source) + ".java", source).toString());
        }
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, javac.toArray(String[]::new)))
                .isZero();

        assertThat(java(here, "Link")).isEqualTo(blocks("text").getFirst());
        assertThat(Workspace.sinter("link", here.file("optimised.program"), "--soname=a.out", "-o", "-")
                        .output())
                .isEqualTo(Files.readAllBytes(here.file("area.wasm")));
        assertThat(java(here, "Split")).isEmpty();
        here.run(HostTools.named("gcc"), "host.c", "shape0.o", "shape1.o").succeeded();
        assertThat(here.run(here.file("a.out")).succeeded().text())
                .isEqualTo(blocks("text").getLast());
    }

    private static String java(Workspace here, String example) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        return here.run(java, "-XX:TieredStopAtLevel=1", libraryOptions(), example)
                .succeeded()
                .text();
    }

    /** Maven builds each module apart, and then the examples meet them as modules, with only their exports. */
    private static List<String> libraryOptions() {
        String classPath = System.getProperty("java.class.path");
        String modules = Stream.of(classPath.split(File.pathSeparator))
                .filter(entry -> entry.matches(".*/(target/classes|sinter-\\w+-[\\d.]+\\.jar|fastutil-core-[^/]+)"))
                .collect(Collectors.joining(File.pathSeparator));
        return modules.matches(".*(api/target/classes|sinter-api-).*")
                ? List.of("-p", modules, "--add-modules", "dev.sinter.api", "-cp", ".")
                : List.of("-cp", classPath + File.pathSeparator + ".");
    }

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Workspace.ROOT.resolve("docs/library.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static String nameOf(String source) {
        return FILE_NAME.matcher(source).results().findFirst().orElseThrow().group(1);
    }
}
