package dev.sinter.elf.header;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** The C files among this module's resources. */
public final class Sources {
    private static final String ROOT = "/dev/sinter/elf/";
    private static final String INCLUDE = "#include \"";

    private final Set<String> included = new HashSet<>();

    /** The path counts from the folder of the module's top package. */
    public static String read(String path) {
        try (InputStream in = Objects.requireNonNull(Sources.class.getResourceAsStream(ROOT + path), path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Appends a file, with what it includes by quotes in place. No file is appended twice. */
    void append(String path, StringBuilder out) {
        if (!included.add(path)) {
            return;
        }
        String text = switch (path) {
            case "runtime/abi.h" -> AbiConstants.layout();
            case "probes/abi.h" -> AbiConstants.probes();
            case "runtime/status.h" -> AbiConstants.statuses();
            default -> read(path);
        };
        int done = 0;
        for (int start = text.indexOf(INCLUDE); start >= 0; start = text.indexOf(INCLUDE, done)) {
            int name = start + INCLUDE.length();
            out.append(text, done, start);
            append(
                    Path.of(path)
                            .resolveSibling(text.substring(name, text.indexOf('"', name)))
                            .normalize()
                            .toString(),
                    out);
            done = text.indexOf('\n', name) + 1;
        }
        out.append(text, done, text.length()).append('\n');
    }
}
