package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.WasiGuest.Host;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both hosts run the cases in {@code wasi/}, and leave all that is outside their folders as it was. */
class WasiTest {
    private static final List<String> CASES = List.of(
            "clocks",
            "randomness",
            "transfers",
            "sizes",
            "append",
            "times",
            "links",
            "link_details",
            "entries",
            "trailing_slashes",
            "listing",
            "removal_while_listing",
            "cookies",
            "renumber",
            "exhaustion",
            "file_rights",
            "reading_rights",
            "directory_rights",
            "streams",
            "sockets",
            "sleeping",
            "readiness",
            "parents",
            "links_of_the_host",
            "links_of_the_module",
            "pointers");

    private final WasiGuest guest = WasiGuest.get();
    private Workspace here;
    private List<String> outside;

    WasiTest() throws IOException {}

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = WasiGuest.furnish(folder);
        outside = describeOutside(here);
    }

    @AfterEach
    void nothingOutsideHasChanged() throws IOException {
        assertThat(describeOutside(here)).isEqualTo(outside);
    }

    /** Any change to a file or folder, even a new link to it, moves its ctime. */
    private static List<String> describeOutside(Workspace place) throws IOException {
        List<String> facts = new ArrayList<>();
        for (String name : List.of(".", "outside", "outside/secret")) {
            facts.add(name + " " + new TreeMap<>(Files.readAttributes(place.file(name), "unix:ctime,nlink,size")));
        }
        return facts;
    }

    static Stream<Arguments> cases() {
        return CASES.stream().flatMap(name -> Stream.of(Host.values()).map(host -> Arguments.of(name, host)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void passes(String name, Host host) throws IOException {
        guest.run(host, here, name).succeeded();
    }

    /** What the cases expect is not ours alone. Node.js has no rule for the others, or a different one. */
    @ParameterizedTest
    @ValueSource(strings = {"clocks", "randomness", "transfers", "sizes", "entries", "directory_rights"})
    void nodePasses(String name) throws IOException {
        here.run(Tools.peer("node"), Workspace.RESOURCES.resolve("wasi/node.mjs"), guest.module, name)
                .succeeded();
    }

    @ParameterizedTest
    @EnumSource
    void pollsAPipe(Host host) throws IOException {
        here.run("mkfifo", "box/pipe").succeeded();
        guest.run(host, here, "pipe").succeeded();
    }

    @ParameterizedTest
    @EnumSource
    void aLargeWriteToAPipeArrivesWhole(Host host) throws IOException {
        here.run("mkfifo", "box/pipe").succeeded();
        guest.run(host, here, "large_write").succeeded();
    }

    @ParameterizedTest
    @EnumSource
    void aSignalEndsOnlyTheModule(Host host) throws IOException {
        assertThat(guest.run(host, here, "raise").status()).isEqualTo(128 + 15);
    }

    @ParameterizedTest
    @EnumSource
    void aFolderThatTurnsIntoALinkLeadsNowhere(Host host) throws Exception {
        here.write("box/folder/secret", "");
        AtomicBoolean isDone = new AtomicBoolean();
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Future<?> changes = thread.submit(() -> {
                while (!isDone.get()) {
                    standIn("box/folder");
                    standIn("box/exit");
                }
                return null;
            });
            try {
                guest.run(host, here, "race").succeeded();
            } finally {
                isDone.set(true);
            }
            changes.get();
        }
    }

    private void standIn(String name) throws IOException {
        Files.move(here.file(name), here.file("box/changing"), StandardCopyOption.ATOMIC_MOVE);
        Files.move(here.file("box/changing"), here.file(name), StandardCopyOption.ATOMIC_MOVE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2", "3"})
    void theHostsAnswerRandomCallsAlike(String seed, @TempDir Path folder) throws IOException {
        Workspace there = WasiGuest.furnish(folder);
        List<String> before = describeOutside(there);
        List<String> inC = guest.run(Host.EXECUTABLE, here, "random", seed)
                .succeeded()
                .text()
                .lines()
                .toList();
        List<String> inJava = guest.run(Host.JVM, there, "random", seed)
                .succeeded()
                .text()
                .lines()
                .toList();
        assertThat(inJava).hasSize(10_000).hasSameSizeAs(inC);
        for (int step = 0; step < inC.size(); step++) {
            assertThat(inJava.get(step)).isEqualTo(inC.get(step));
        }
        assertThat(describeOutside(there)).isEqualTo(before);
    }
}
