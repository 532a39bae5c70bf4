package dev.sinter.runtime.compile;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Tells this build of Sinter from any other, by the checksums of its classes and resources. A version would not do: it
 * stays the same while the compiler changes. Nor would the times of files, which reproducible builds fix.
 */
final class Build {
    /** A class in each module that has a say in an image or its format. */
    private static final List<String> LANDMARKS = List.of(
            "wasm/code/Opcode",
            "ir/ssa/Body",
            "rules/Matcher",
            "opt/Optimizer",
            "codec/WasmCodec",
            "link/Linker",
            "x64/NativeCompiler",
            "runtime/Store");

    private static final String ROOT = "dev/sinter/";

    private static byte @Nullable [] fingerprint;

    private Build() {}

    static synchronized byte[] fingerprint() {
        if (fingerprint == null) {
            SortedMap<String, Long> checksums = new TreeMap<>();
            try {
                Set<String> jars = new HashSet<>();
                for (String landmark : LANDMARKS) {
                    addModule(landmark, jars, checksums);
                }
            } catch (IOException e) {
                throw new UncheckedIOException("cannot read Sinter's own classes, which the cache's key needs", e);
            }
            ByteBuffer bytes = ByteBuffer.allocate(checksums.size() * Integer.BYTES);
            for (long checksum : checksums.values()) {
                bytes.putInt((int) checksum);
            }
            fingerprint = bytes.array();
        }
        return fingerprint;
    }

    /** A jar lists its checksums; a folder or a run-time image has to be read. */
    private static void addModule(String landmark, Set<String> jars, Map<String, Long> checksums) throws IOException {
        URL url =
                Objects.requireNonNull(Build.class.getClassLoader().getResource(ROOT + landmark + ".class"), landmark);
        if (url.openConnection() instanceof JarURLConnection jar) {
            if (jars.add(jar.getJarFileURL().toString())) {
                for (JarEntry entry : Collections.list(jar.getJarFile().entries())) {
                    if (entry.getName().startsWith(ROOT) && !entry.isDirectory()) {
                        checksums.put(entry.getName(), entry.getCrc());
                    }
                }
            }
            return;
        }
        String location = url.toString();
        String module = landmark.substring(0, landmark.indexOf('/'));
        Path folder = Path.of(URI.create(location.substring(0, location.lastIndexOf(landmark)) + module));
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                CRC32 sum = new CRC32();
                sum.update(Files.readAllBytes(file));
                checksums.put(ROOT + module + "/" + folder.relativize(file), sum.getValue());
            }
        }
    }
}
