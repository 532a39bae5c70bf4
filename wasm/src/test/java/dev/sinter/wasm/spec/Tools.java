package dev.sinter.wasm.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The programs that tests run as oracles. */
public final class Tools {
    private Tools() {}

    /** The path of a peer, such as {@code wat2wasm}. If it is absent, the calling test is skipped and says so. */
    public static String peer(String name) {
        String home =
                Path.of(System.getProperty("user.home"), ".cache", "sinter").toString();
        Path path = Path.of(System.getenv().getOrDefault("SINTER_TOOLS", home), "peers", "bin", name);
        assumeTrue(Files.isExecutable(path), name + " is not at " + path);
        return path.toString();
    }

    /** Runs a command that must succeed, and returns all that it printed. */
    public static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as("%s%n%s", String.join(" ", command), output)
                .isZero();
        return output;
    }
}
