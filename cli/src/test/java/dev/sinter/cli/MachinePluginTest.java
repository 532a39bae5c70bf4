package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machine passes as plugins of {@code compile} and {@code run}, and the example of docs/probes.md. */
class MachinePluginTest {
    private static final Guide GUIDE = new Guide("probes.md");

    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    /** A folder with the content of a jar. */
    static List<String> clobberPlugin(Workspace here) throws IOException {
        here.write("clobber/META-INF/MANIFEST.MF", Files.readAllBytes(Meddling.SOURCES.resolve("clobber.manifest")));
        here.write("clobber/clobber.c", Files.readAllBytes(Meddling.SOURCES.resolve("clobber.c")));
        Guide.compile(here.file("clobber"), List.of(Meddling.SOURCES.resolve("Clobber.java")));
        return List.of("--plugin-path=" + here.file("clobber"), "--plugin=clobber");
    }

    private Path link(Path object) {
        Toolchain.linkCommand(List.of(object), "-O0", List.of(), here.file("app.wasm"))
                .succeeded();
        return here.file("app.wasm");
    }

    @Test
    void theWorstCallBeforeEveryInstructionChangesNothing() throws IOException {
        Path module = link(
                here.compile("mixed.c", Files.readString(Meddling.SOURCES.resolve("mixed.c")), "-O2", "-msimd128"));
        List<String> plugin = clobberPlugin(here);
        String expected = here.execute(module);

        for (List<String> flags : List.of(List.of("-O0", "--bounds=explicit"), List.of("-O3", "--probes"))) {
            Workspace.sinter("compile", plugin, flags, module, "-o", here.file("app"))
                    .succeeded();
            assertThat(here.with("SINTER_TRACE", "/dev/null")
                            .run(here.file("app"))
                            .succeeded()
                            .text())
                    .isEqualTo(expected);
        }
    }

    @Test
    void aPassIsRefusedWhereItCannotServe() throws IOException {
        List<String> plugin = clobberPlugin(here);
        Path module = here.assemble("m.wasm", "(module (func (export \"_start\")))");

        assertThat(Workspace.sinter("run", plugin, module).errors())
                .contains("the plugin clobber", "Clobber.java:7", "cannot call the C function clobber");
        assertThat(Workspace.sinter("opt", plugin, module, "-o", here.file("out.wasm"))
                        .errors())
                .contains("it works on machine code");
        here.write("clobber/clobber.c", "void other(void) {}");
        assertThat(Workspace.sinter("compile", plugin, module, "-o", here.file("app"))
                        .errors())
                .contains("clobber", "Sinter-Sources");
        assertThat(here.file("app")).doesNotExist();
    }

    @Test
    void whatACalleeThrowsIsThePluginsFailure() throws IOException {
        here.write(
                "thrower/META-INF/MANIFEST.MF",
                "Sinter-Plugin: thrower\nSinter-Class: Thrower\nSinter-Point: machine\n");
        here.write("Thrower.java", """
                public class Thrower implements dev.sinter.machine.MachinePass {
                    public void run(dev.sinter.machine.MachineProgram program) {
                        program.functions().getFirst().blocks().getFirst().atStart().call(program.javaMethod(this, "fail"));
                    }
                    public void fail() { throw new IllegalStateException("no good"); }
                }
                """);
        Guide.compile(here.file("thrower"), List.of(here.file("Thrower.java")));
        Path module = here.assemble("m.wasm", "(module (func (export \"_start\")))");

        assertThat(Workspace.sinter("run", "--plugin-path=" + here.file("thrower"), "--plugin=thrower", module)
                        .errors())
                .contains("the plugin thrower", "Thrower.java:5", "no good")
                .doesNotContain("internal error");
    }

    @Test
    void theGuidesPassWorksInAnExecutableAndInTheJvm() throws IOException {
        assertThat(GUIDE.blocks("java").getFirst().lines()).hasSizeLessThan(40);
        GUIDE.compileExamples(here);
        here.write("manifest.txt", GUIDE.blocks("yaml").getFirst());
        GUIDE.runJar(here);
        Path module = link(here.compile("app.c", List.of("-O1")));
        List<String> plugin = List.of(
                "-O1", "--plugin-path=" + here.file("stores.jar"), "--plugin=stores", "--plugin-option=stores:in=fill");
        String expected = GUIDE.blocks("text").get(1);

        Workspace.sinter("compile", plugin, module, "-o", here.file("app")).succeeded();
        assertThat(here.with("SINTER_COUNTERS", "/dev/stderr")
                        .run(here.file("app"))
                        .succeeded())
                .satisfies(run -> assertThat(run.text() + run.errors()).isEqualTo(expected));
        assertThat(here.run(HostTools.sinter(), "run", plugin, "--counters=-", module)
                        .succeeded()
                        .text())
                .isEqualTo(expected);
    }
}
