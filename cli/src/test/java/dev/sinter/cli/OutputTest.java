package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.SectionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where and how results are written. */
class OutputTest {
    private static final byte[] EMPTY_MODULE = {0, 'a', 's', 'm', 1, 0, 0, 0};

    private Workspace here;
    private Path input;

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        input = here.write("in.wasm", EMPTY_MODULE);
    }

    @Test
    void replacesTheFileRatherThanItsContent() throws IOException {
        Path output = here.write("out.wasm", "old");
        Path heldOpen = Files.createLink(here.file("held"), output);

        writeTo(output).succeeded();

        assertThat(output).hasBinaryContent(EMPTY_MODULE);
        assertThat(heldOpen).hasContent("old");
        assertThat(here.folder().toFile().list()).containsExactlyInAnyOrder("in.wasm", "out.wasm", "held");
    }

    @Test
    void keepsThePermissionsOfTheFileThatItReplaces() throws IOException {
        Files.setPosixFilePermissions(input, PosixFilePermissions.fromString("rwxr-x---"));
        writeTo(input).succeeded();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(input)))
                .isEqualTo("rwxr-x---");
    }

    @Test
    void aLinkReplacesNeitherAnInputNorAReportAlone() throws IOException {
        Path object = here.compile("main.c", "void _start(void) {}");
        Workspace.sinter("link", object, "--output-source-map=" + object, "-o", here.file("out.wasm"))
                .refused("would replace the input");
        Path map = here.write("link.map", "old");
        Workspace.sinter("link", object, "--Map=" + map, "-o", "/dev/full").refused("/dev/full");
        assertThat(map).hasContent("old");
    }

    @Test
    void writesThroughSymbolicLinks() throws IOException {
        Path link = Files.createSymbolicLink(here.file("link.wasm"), Path.of("target.wasm"));

        writeTo(link).succeeded();

        assertThat(link).isSymbolicLink();
        assertThat(here.file("target.wasm")).hasBinaryContent(EMPTY_MODULE);
    }

    @Test
    void writesToStandardOutput() {
        assertThat(writeTo("-").succeeded().output()).isEqualTo(EMPTY_MODULE);
        assertThat(writeTo("/dev/stdout").succeeded().output()).isEqualTo(EMPTY_MODULE);
    }

    @Test
    void writesIntoAPipe() throws IOException {
        here.run("mkfifo", "pipe").succeeded();
        CompletableFuture<Outcome> writer = CompletableFuture.supplyAsync(() -> writeTo(here.file("pipe")));

        assertThat(here.run("cat", "pipe").output()).isEqualTo(EMPTY_MODULE);
        writer.join().succeeded();
        assertThat(Files.isRegularFile(here.file("pipe"))).isFalse();
    }

    @Test
    void saysWhyItCannotWrite() throws IOException {
        writeTo(here.file("absent/out.wasm")).refused("absent/out.wasm", "folder does not exist");
        writeTo(Files.createDirectory(here.file("folder"))).refused("cannot write", "directory");
        writeTo(input.resolve("out.wasm")).refused("cannot write", "directory");
        writeTo(Files.createSymbolicLink(here.file("loop"), Path.of("loop"))).refused("cannot write", "symbolic links");
        Workspace.sinter("opt", input, "--out-dir", input).refused("cannot create the folder", "in.wasm");

        assertThat(here.folder().toFile().list()).containsExactlyInAnyOrder("in.wasm", "folder", "loop");
    }

    @Test
    void linkedModulesAreExecutable() throws IOException {
        Path object = here.compile("main.c", "void _start(void) {}");

        Workspace.sinter("link", object, "-o", here.file("linked.wasm")).succeeded();

        assertThat(here.file("linked.wasm")).isExecutable();
    }

    /** A limit on the size of files fails a write halfway, as a full disk does. */
    @Test
    void aWriteThatFailsLeavesTheOldFileAndNoOther() throws IOException {
        Path output = here.write("out.wasm", "old");
        writeLargeInput();

        here.run(
                        "bash",
                        "-c",
                        "ulimit -f 100; exec \"$@\"",
                        "bash",
                        Workspace.sinterProcess(),
                        "opt",
                        input,
                        "-o",
                        output)
                .refused("cannot write " + output, "too large");

        assertThat(output).hasContent("old");
        assertThat(here.folder().toFile().list()).containsExactlyInAnyOrder("in.wasm", "out.wasm");
    }

    /** Nothing reads the pipe, so the signal comes while the module waits to take its place. */
    @Test
    void anInterruptLeavesTheOldFileAndNoOther() throws IOException {
        Path output = here.write("out.wasm", "old");
        String script = """
                mkfifo pipe
                "$@" & until [ -n "$(find . -name '.sinter-*' -size +100k)" ] || ! kill -0 $!; do sleep 0.05; done
                kill $!; wait $!
                """;
        writeLargeInput();

        Outcome outcome = here.run(
                "bash",
                "-c",
                script,
                "bash",
                Workspace.sinterProcess(),
                "opt",
                input,
                "--output-source-map=pipe",
                "-o",
                output);

        assertThat(outcome.status()).isEqualTo(128 + 15);
        assertThat(output).hasContent("old");
        assertThat(here.folder().toFile().list()).containsExactlyInAnyOrder("in.wasm", "out.wasm", "pipe");
    }

    private void writeLargeInput() throws IOException {
        CustomSection section = new CustomSection("large", Slice.of(new byte[1 << 20]), SectionId.DATA);
        Files.write(input, ModuleWriter.append(EMPTY_MODULE, List.of(section)));
    }

    private Outcome writeTo(Object output) {
        return Workspace.sinter("opt", input, "-o", output);
    }
}
