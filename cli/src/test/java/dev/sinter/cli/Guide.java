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

/** A page of the manual whose examples are tested. */
record Guide(String page) {
    private static final Pattern FILE_NAME = Pattern.compile("(?:^// |public class )([\\w.]+)");

    List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Workspace.ROOT.resolve("docs").resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** Writes the C and Java examples into a folder, and compiles the Java against the public packages. */
    void compileExamples(Workspace here) throws IOException {
        for (String source : blocks("c")) {
            here.write(nameOf(source), source);
        }
        List<Path> classes = new ArrayList<>();
        for (String source : blocks("java")) {
            classes.add(here.write(nameOf(source) + ".java", source));
        }
        compile(here.folder(), classes);
    }

    /** Runs the page's first command that packs a jar. */
    void runJar(Workspace here) throws IOException {
        String packing = blocks("sh").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("jar "))
                .findFirst()
                .orElseThrow();
        here.run("sh", "-c", System.getProperty("java.home") + "/bin/" + packing)
                .succeeded();
    }

    static void compile(Path folder, List<Path> sources) {
        List<String> arguments =
                Workspace.words("-Xlint:all,-path", "-Werror", "-d", folder, libraryOptions(), sources);
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, arguments.toArray(String[]::new)))
                .isZero();
    }

    /** Maven builds each module apart, and then the examples meet them as modules, with only their exports. */
    static List<String> libraryOptions() {
        String classPath = System.getProperty("java.class.path");
        String modules = Stream.of(classPath.split(File.pathSeparator))
                .filter(entry -> entry.matches(".*/(target/classes|sinter-\\w+-[\\d.]+\\.jar|fastutil-core-[^/]+)"))
                .collect(Collectors.joining(File.pathSeparator));
        return modules.matches(".*(api/target/classes|sinter-api-).*")
                ? List.of("-p", modules, "--add-modules", "dev.sinter.api", "-cp", ".")
                : List.of("-cp", classPath + File.pathSeparator + ".");
    }

    private static String nameOf(String source) {
        return FILE_NAME.matcher(source).results().findFirst().orElseThrow().group(1);
    }
}
