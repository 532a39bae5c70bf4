package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in docs/library.md compile against the public package alone, and do what the page says. */
class LibraryGuideTest {
    private static final Guide GUIDE = new Guide("library.md");

    @Test
    void theExamplesRun(@TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        GUIDE.compileExamples(here);
        here.compile("area.c", List.of("-flto"));
        here.compile("scale.c", List.of());

        assertThat(java(here, "Link")).isEqualTo(GUIDE.blocks("text").getFirst());
        assertThat(Workspace.sinter("link", here.file("optimised.program"), "--soname=a.out", "-o", "-")
                        .output())
                .isEqualTo(Files.readAllBytes(here.file("area.wasm")));
        assertThat(java(here, "Split")).isEmpty();
        here.run(HostTools.named("gcc"), "host.c", "shape0.o", "shape1.o").succeeded();
        assertThat(here.run(here.file("a.out")).succeeded().text())
                .isEqualTo(GUIDE.blocks("text").getLast());
    }

    private static String java(Workspace here, String example) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        return here.run(java, "-XX:TieredStopAtLevel=1", Guide.libraryOptions(), example)
                .succeeded()
                .text();
    }
}
