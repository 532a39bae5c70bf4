package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example of docs/plugins.md is built outside the checkout against the public API, and does what the page says. */
class PluginGuideTest {
    private static final Guide GUIDE = new Guide("plugins.md");

    @Test
    void theCoverageCounterWorks(@TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        GUIDE.compileExamples(here);
        here.write("manifest.txt", GUIDE.blocks("yaml").getFirst());
        here.compile("report.c", List.of("-O2"));
        GUIDE.runJar(here);
        String option = "--plugin-option=coverage:file=app.o";
        assertThat(GUIDE.blocks("sh").getFirst()).contains(option);
        List<?> link = List.of(
                here.compile("app.c", List.of("-O0")),
                "--plugin-path=" + here.file("coverage.jar"),
                "--plugin=coverage",
                option);

        for (String level : List.of("-O0", "-O2", "-Oz")) {
            assertThat(Toolchain.linkCommand(link, level, List.of(), here.file("app.wasm"))
                            .succeeded()
                            .errors())
                    .isEmpty();
            Outcome run = here.attempt("app.wasm").succeeded();
            assertThat(run.text() + run.errors()).isEqualTo(GUIDE.blocks("text").getFirst());
        }
    }
}
