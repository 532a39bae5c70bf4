package dev.sinter.wasm.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The programs that tests run as oracles. */
public final class Tools {
    /** Where {@code scripts/install} puts the tools that are not Debian's. */
    public static final Path HOME =
            Path.of(System.getenv().getOrDefault("SINTER_TOOLS", System.getProperty("user.home") + "/.cache/sinter"));

    private Tools() {}

    /** The path of a peer, such as {@code wat2wasm}. */
    public static String peer(String name) {
        return require(HOME.resolve("peers/bin").resolve(name));
    }

    /** The path of a tool or library. If it is absent, the calling test is skipped and says so; in CI it fails. */
    public static String require(Path path) {
        String advice = path + " is missing; scripts/test installs it";
        assumeTrue(Files.exists(path) || System.getenv("CI") != null, advice);
        assertThat(path).withFailMessage(advice).exists();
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
