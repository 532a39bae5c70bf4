package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/sinter}, in a copy of the project that has never been built and has an awkward path. */
class LauncherTest {
    private static final int FIRST_LAUNCHES = 20;

    private static Workspace here;
    private static Path project;
    private static Path sinter;
    private static List<Outcome> firstLaunches;

    @BeforeAll
    static void launchSeveralAtOnce(@TempDir Path folder) throws Exception {
        project = Files.createDirectory(folder.resolve("my projét"));
        sinter = project.resolve("bin/sinter");
        here = new Workspace(folder).with("SINTER_BUILD_DIR", "").with("LC_ALL", "C");
        String copy =
                "tar -cf - bin docs launcher LICENSE README.md pom.xml .mvn */pom.xml */src/main plugins/*/pom.xml plugins/*/src/main | tar -xf - -C \"$0\"";
        new Workspace(Workspace.ROOT).run("sh", "-c", copy, project).succeeded();

        try (ExecutorService threads = Executors.newFixedThreadPool(FIRST_LAUNCHES)) {
            firstLaunches =
                    threads.invokeAll(Collections.nCopies(FIRST_LAUNCHES, () -> here.run(sinter, "--version"))).stream()
                            .map(launch -> ((Outcome) launch.resultNow()).succeeded())
                            .toList();
        }
    }

    @Test
    void buildsOnceAndKeepsStandardOutputClean() {
        assertThat(firstLaunches).extracting(Outcome::text).containsOnly(Version.line());
        assertThat(firstLaunches.stream().map(Outcome::errors).collect(Collectors.joining()))
                .containsOnlyOnce("sinter: building")
                .containsOnlyOnce("sinter: training")
                .doesNotContain("warning");
    }

    @Test
    void linksFromTheCacheThroughSymbolicLinks() throws IOException {
        Files.createSymbolicLink(here.file("first"), here.folder().relativize(project.resolve("bin/sinter-ld")));
        Path linker = Files.createSymbolicLink(here.file("wasm-ld"), Path.of("first"));
        here.compile("déjà vu.c", "void _start(void) {}");

        Outcome link = here.with("SINTER_JAVA_OPTIONS", "-XX:AOTMode=on -Xlog:class+load:file=classes.txt")
                .run(linker, "déjà vu.o", "-o", "déjà vu.wasm");

        assertThat(link.succeeded().errors()).isEmpty();
        assertThat(here.file("déjà vu.wasm")).isNotEmptyFile();
        assertThat(here.file("classes.txt")).content().contains("dev.sinter.link.Linker source: shared objects file");
    }

    @Test
    void compilesAndRunsFromTheOtherCache() throws IOException {
        Path module = here.assemble("app.wasm", "(module (func (export \"_start\")))");
        Workspace logged = here.with("SINTER_JAVA_OPTIONS", "-XX:AOTMode=on -Xlog:class+load:file=loaded.txt");

        assertThat(logged.run(sinter, "run", module).succeeded().errors()).isEmpty();
        assertThat(here.file("loaded.txt"))
                .content()
                .contains("picocli.CommandLine source: shared objects file")
                .contains("dev.sinter.runtime.Wasi source: shared objects file");
        assertThat(logged.run(sinter, "compile", module, "-o", "app")
                        .succeeded()
                        .errors())
                .isEmpty();
        here.run(here.file("app")).succeeded();
    }

    @Test
    void findsTheSolverForProofsAlone() throws IOException {
        here.write("my.rules", "(version 1) (rule twice Int (add x x) => (shl x 1))");

        assertThat(here.run(sinter, "rules", "verify", "--no-cache", "my.rules")
                        .succeeded()
                        .errors())
                .isEmpty();
        assertThat(here.run("sh", "-c", "grep -c microsoft/z3/ \"$0\"/build/lib/sinter.jar", project)
                        .text())
                .isEqualTo("0\n");
    }

    @Test
    void passesOnTheExitStatus() throws IOException {
        here.run(sinter, "opt", "absent.wasm", "-o", "out.wasm").refused("absent.wasm");
    }

    @Test
    void ignoresACacheThatDoesNotSuitTheJvmsFlags() throws IOException {
        Outcome launch = here.with("SINTER_JAVA_OPTIONS", "-XX:ObjectAlignmentInBytes=16")
                .run(sinter, "--version");

        assertThat(launch.succeeded().text()).isEqualTo(Version.line());
        assertThat(launch.errors()).isEmpty();
    }

    @Test
    void remakesADamagedCache() throws IOException {
        here.run("sh", "-c", "truncate -s 100000 \"$0\"/build/*.aot", project).succeeded();

        assertThat(here.run(sinter, "--version").succeeded().errors())
                .contains("training")
                .doesNotContain("building");
    }

    @Test
    void doesNotRebuildForAFileThatWasOnlyTouched() throws IOException {
        Files.setLastModifiedTime(project.resolve("pom.xml"), FileTime.from(Instant.now()));

        assertThat(here.run(sinter, "--version").succeeded().errors()).isEmpty();
    }

    @Test
    void neverRunsABuildThatIsOlderThanTheSources() throws IOException {
        Path broken = Files.writeString(project.resolve("wasm/src/main/java/dev/sinter/wasm/Broken.java"), "not Java");
        Outcome launch = here.run(sinter, "--version");
        Files.delete(broken);

        launch.refused("the build failed", "Broken.java");
        assertThat(here.run(sinter, "--version").succeeded().errors()).isEmpty();
    }

    /** As root no folder is read-only, so the test looks at what was written. */
    @Test
    void theArchiveRunsOnItsOwnRuntimeAndIsNeverWrittenTo() throws IOException {
        String archive = here.run(project.resolve("launcher/bundle"), project.resolve("build/lib"), here.folder())
                .succeeded()
                .text()
                .strip();
        Path home = Files.createDirectory(here.file("my tools"));
        here.run("tar", "-xf", archive, "--strip-components=1", "-C", home).succeeded();
        String files = here.run("find", home).text();
        Path linker = Files.createSymbolicLink(here.file("installed-ld"), home.resolve("bin/sinter-ld"));
        Path object =
                here.compile("greeting.c", "#include <stdio.h>\nint main(int n, char **v) { printf(\"%d\\n\", n); }");
        List<String> link = Workspace.words(
                linker, object, Toolchain.runtime("command"), "-O2", "--time-passes", "-o", "greeting.wasm");

        Workspace cached = here.with("XDG_CACHE_HOME", here.file("cache")).with("SINTER_JAVA_HOME", "");
        assertThat(cached.run(link).succeeded().errors())
                .contains("training", "plugin c-formats")
                .doesNotContain("building", "warning");
        assertThat(cached.with("SINTER_JAVA_OPTIONS", "-XX:AOTMode=on -XshowSettings:properties")
                        .run(link)
                        .succeeded()
                        .errors())
                .contains("java.home = " + home.resolve("jre"))
                .doesNotContain("sinter: training");
        Workspace homeless = cached.with("XDG_CACHE_HOME", "/dev/null");
        assertThat(homeless.run(home.resolve("bin/sinter"), "run", "greeting.wasm")
                        .succeeded()
                        .text())
                .isEqualTo("1\n");
        assertThat(here.run("find", home).text()).isEqualTo(files);
    }

    @Test
    void refusesAnUnsuitableJdkThatWasAskedFor() throws IOException {
        here.with("SINTER_JAVA_HOME", here.folder()).run(sinter, "--version").refused("SINTER_JAVA_HOME", "JDK 25");
    }
}
