package dev.sinter.wasm.spec;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The WebAssembly specification's tests, which lie beside the repository, unpacked into {@code target} on first use. */
public final class SpecSuite {
    private static final Path ARCHIVE =
            Path.of(System.getProperty("sinter.root", "..")).resolve("../shared/spec/suite.tar.xz");

    private SpecSuite() {}

    /** The scripts, by name. If the suite is absent, the calling test is skipped and says so. */
    public static synchronized List<SpecScript> scripts() {
        assumeTrue(Files.isRegularFile(ARCHIVE), "the specification's suite is not at " + ARCHIVE);
        try (Stream<Path> folders = Files.list(unpacked().resolve("spec"))) {
            return folders.filter(Files::isDirectory)
                    .sorted()
                    .map(SpecSuite::scriptIn)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SpecScript scriptIn(Path folder) {
        String name = folder.getFileName().toString();
        return new SpecScript(name, folder.resolve(name + ".json"));
    }

    /** The folder gets its name only when it is complete, and another archive gets another name. */
    private static Path unpacked() throws IOException {
        Path target = Files.createDirectories(Path.of("target").toAbsolutePath());
        Path folder = target.resolve("spec-" + Integer.toHexString(Arrays.hashCode(Files.readAllBytes(ARCHIVE))));
        if (!Files.isDirectory(folder)) {
            Path partial = Files.createTempDirectory(target, "spec-partial");
            Tools.run("tar", "-xf", ARCHIVE.toString(), "-C", partial.toString());
            Files.move(partial, folder);
        }
        return folder;
    }
}
