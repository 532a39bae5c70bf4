package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.runtime.Caps;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.LinkException;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.Wasi;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the Java API has: Java streams, caps, and descriptors that must not outlive their instance. */
class WasiEmbeddingTest {
    private final WasiGuest guest = WasiGuest.get();
    private Workspace here;

    WasiEmbeddingTest() throws IOException {}

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = WasiGuest.furnish(folder.toRealPath());
    }

    @Test
    void javaStreamsCarryEveryByte() {
        byte[] bytes = new byte[200_000];
        new Random(1).nextBytes(bytes);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Wasi wasi = WasiGuest.settings(here, "copy")
                .input(new ByteArrayInputStream(bytes))
                .output(new BufferedOutputStream(output))
                .errors(errors);
        assertThat(wasi.run(guest.compiled)).isZero();
        assertThat(output.toByteArray()).isEqualTo(bytes);
        assertThat(errors.toString(StandardCharsets.UTF_8)).isEqualTo("copied");
    }

    @Test
    void aStreamThatFailsIsAnErrorForTheModule() throws IOException {
        InputStream closed = InputStream.nullInputStream();
        closed.close();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        assertThat(WasiGuest.settings(here, "copy").input(closed).output(output).run(guest.compiled))
                .isOne();
        assertThat(output.toString(StandardCharsets.UTF_8)).contains("feof");
    }

    @Test
    void anExitComesOutOfTheCallWithAllItsBits() {
        try (Instance instance = guest.compiled.instantiate(
                WasiGuest.settings(here, "exit", "-70000").addTo(new Imports()))) {
            assertThatThrownBy(() -> instance.function("_start").call())
                    .isInstanceOfSatisfying(
                            Wasi.ExitException.class,
                            exit -> assertThat(exit.code()).isEqualTo(-70000));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sleep", "blocked_read", "blocked_write"})
    void theTimeCapEndsAWait(String name) throws IOException {
        here.run("mkfifo", "box/pipe").succeeded();
        assertThatThrownBy(() -> WasiGuest.settings(here, name)
                        .run(guest.compiled, Caps.DEFAULT.withTime(Duration.ofMillis(200))))
                .isInstanceOfSatisfying(
                        TrapException.class, trap -> assertThat(trap.kind()).isEqualTo(TrapException.Kind.OUT_OF_TIME));
    }

    @Test
    void eachInstanceHasItsOwnDescriptorsUntilItIsClosed() throws IOException {
        Imports imports = WasiGuest.settings(here, "leak").addTo(new Imports());
        try (Instance first = guest.compiled.instantiate(imports)) {
            try (Instance _ = guest.compiled.instantiate(imports)) {
                first.function("_start").call();
                assertThat(openFiles()).isEqualTo(2 + 10 + 2);
            }
            assertThat(openFiles()).isEqualTo(2 + 10);
        }
        assertThat(openFiles()).isZero();
    }

    @Test
    void callsLeaveNoDescriptorBehind() throws IOException {
        assertThat(WasiGuest.settings(here, "random", "4").run(guest.compiled)).isZero();
        assertThat(openFiles()).isZero();
    }

    @Test
    void aMissingFolderStopsInstantiation() throws IOException {
        assertThatThrownBy(() -> WasiGuest.settings(here)
                        .folder(here.file("absent"), "x")
                        .run(guest.compiled))
                .isInstanceOf(LinkException.class)
                .hasMessageContaining("cannot open the folder " + here.file("absent"));
        assertThat(openFiles()).isZero();
    }

    @Test
    void refusesWhatAModuleWouldMisread() {
        assertThatThrownBy(() -> new Wasi().arguments("a\0b")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> new Wasi().environment("A=B", "")).isInstanceOf(IllegalArgumentException.class);
    }

    /** How many of this process's descriptors are for something in the test's folder. */
    private int openFiles() throws IOException {
        int count = 0;
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    count += Files.readSymbolicLink(descriptor).startsWith(here.folder()) ? 1 : 0;
                } catch (NoSuchFileException _) {
                    // Another thread has closed it.
                }
            }
        }
        return count;
    }
}
