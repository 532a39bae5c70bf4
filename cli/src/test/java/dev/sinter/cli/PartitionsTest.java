package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code compile --partitions} on a whole C program. {@link ObjectTest} has traps and other linkers. */
class PartitionsTest {
    private static final int COUNT = 3;

    private static final String HOST = """
            #include "app.h"
            int main(void) {
                app_instance *instance;
                return app_instantiate(&instance, NULL) || app__start(instance);
            }
            """;

    private static Path module;

    private Workspace here;

    @BeforeAll
    static void link(@TempDir Path folder) throws IOException {
        Workspace shared = new Workspace(folder);
        module = shared.write("app.wasm", Shapes.compiledIn(shared).linked("app.wasm", "-S"));
    }

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        here.write("main.c", HOST);
    }

    @Test
    void theObjectsMakeAnExecutableOrALibraryThatRuns() throws IOException {
        List<Path> objects = compile("app", COUNT, "-O2");
        here.run(HostTools.named("gcc"), "main.c", objects.reversed(), "-o", "host")
                .succeeded();
        assertThat(here.run(here.file("host")).succeeded().text()).isEqualTo(Shapes.PRINTS);

        here.run(HostTools.named("gcc"), "-shared", "-Wl,-z,text", objects, "-o", "libapp.so")
                .succeeded();
        here.run(HostTools.named("gcc"), "main.c", here.file("libapp.so"), "-o", "host")
                .succeeded();
        assertThat(here.run(here.file("host")).succeeded().text()).isEqualTo(Shapes.PRINTS);
        assertThat(here.run(HostTools.named("nm"), "-D", "--defined-only", "libapp.so")
                        .text()
                        .lines())
                .singleElement()
                .asString()
                .contains("sinter_image_app_");
    }

    @Test
    void theyAreBalancedAndTheSameOnAnyNumberOfThreads() throws IOException {
        List<Path> serial = compile("serial", 2, "-O1", "--threads=1");
        List<Path> parallel = compile("parallel", 2, "-O1", "--threads=4");
        List<Long> sizes = new ArrayList<>();
        for (int partition = 0; partition < serial.size(); partition++) {
            assertThat(parallel.get(partition)).hasSameBinaryContentAs(serial.get(partition));
            Matcher text = Pattern.compile("\\.text +(\\d+)")
                    .matcher(here.run(HostTools.named("size"), "-A", serial.get(partition))
                            .text());
            assertThat(text.find()).isTrue();
            sizes.add(Long.parseLong(text.group(1)));
        }
        assertThat(Collections.max(sizes)).isLessThan(Collections.min(sizes) * 11 / 10);
    }

    @Test
    void aMissingObjectOrOneOfAnotherCompilationDoesNotLink() throws IOException {
        List<Path> objects = compile("app", 2, "-O1");
        here.run(HostTools.named("gcc"), "-c", "main.c").succeeded();
        for (List<Path> rest :
                List.of(List.<Path>of(), compile("other", 2, "-O0").subList(1, 2))) {
            assertThat(here.run(HostTools.named("gcc"), "main.o", objects.getFirst(), rest)
                            .errors())
                    .contains("undefined reference to `sinter_image_app_");
        }
    }

    @Test
    void refusesBeforeWritingAnything() throws IOException {
        List<Object> command = List.of("compile", module, "-o", here.file("app.o"));
        Workspace.sinter(command, "--partitions=2").refused("--emit=obj");
        Workspace.sinter(command, "--emit=obj", "--partitions=0").refused("from 1 to 1024");
        Workspace.sinter(command, "--emit=obj", "--partitions=2", "-o", "-").refused("several objects");
        Workspace.sinter(command, "--emit=obj", "--partitions=2", "--header", here.file("app.1.o"))
                .refused("would both be");
        Files.createDirectory(here.file("app.2.o"));
        Workspace.sinter(command, "--emit=obj", "--partitions=3").refused("app.2.o", "directory");
        assertThat(here.folder().toFile().list()).containsOnly("main.c", "app.2.o");
    }

    private List<Path> compile(String stem, int count, Object... flags) {
        Workspace.sinter(
                        "compile",
                        "--emit=obj",
                        "--prefix=app",
                        "--partitions=" + count,
                        module,
                        List.of(flags),
                        "-o",
                        here.file(stem + ".o"))
                .succeeded();
        return IntStream.range(0, count)
                .mapToObj(partition -> here.file(stem + (partition == 0 ? "" : "." + partition) + ".o"))
                .toList();
    }
}
