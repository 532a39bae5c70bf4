package dev.sinter.cli;

import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.output.ModuleFiles;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes output files atomically: a reader sees the old content or the new, and after a failure the old is still there.
 * Devices and pipes cannot be replaced, so they are written directly.
 */
final class Output {
    private static final Set<String> STANDARD_OUTPUT = Set.of("-", "/dev/stdout");

    /** Linux's limit too. */
    private static final int MOST_LINKS = 40;

    /** A channel copies each write into native memory first; small writes keep that copy small. */
    private static final int CHUNK = 1 << 18;

    private static final String DATA = "rw-rw-rw-";
    private static final String EXECUTABLE = "rwxrwxrwx";

    /** Takes the pieces of a file. */
    private interface Sink {
        void write(byte[] bytes) throws IOException;
    }

    /** What a file is to hold, which need never be in memory at once. */
    private interface Content {
        void writeTo(Sink sink) throws IOException;
    }

    /**
     * Content that has yet to take its place.
     *
     * @param path as the user gave it
     * @param partial where the content waits to replace {@code file}; null if it must be written directly
     */
    private record Pending(
            Path path, Content content, Path file, @Nullable Path partial) {
        void publish(Console console) {
            try {
                if (partial != null) {
                    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
                } else if (STANDARD_OUTPUT.contains(path.toString())) {
                    content.writeTo(console::write);
                } else {
                    try (OutputStream device = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
                        content.writeTo(device::write);
                    }
                }
            } catch (IOException cause) {
                discard();
                throw cannotWrite(path, cause);
            }
        }

        void discard() {
            if (partial != null) {
                // The failure that led here is the one to report.
                partial.toFile().delete();
            }
        }
    }

    private Output() {}

    static void write(Path path, byte[] content, Console console) {
        prepare(path, sink -> sink.write(content), DATA).publish(console);
    }

    static void writeExecutable(Path path, byte[] content, Console console) {
        prepare(path, sink -> sink.write(content), EXECUTABLE).publish(console);
    }

    /** Writes the text that {@code writer} gives out piece by piece. */
    static void writeText(Path path, Console console, Consumer<Consumer<CharSequence>> writer) {
        Content content = sink -> {
            StringBuilder pending = new StringBuilder();
            writer.accept(text -> {
                if (pending.append(text).length() >= CHUNK) {
                    drain(pending, sink, path);
                }
            });
            drain(pending, sink, path);
        };
        prepare(path, content, DATA).publish(console);
    }

    private static void drain(StringBuilder text, Sink sink, Path path) {
        try {
            sink.write(text.toString().getBytes(StandardCharsets.UTF_8));
            text.setLength(0);
        } catch (IOException cause) {
            throw cannotWrite(path, cause);
        }
    }

    /** Writes a module, and its source map if that has a path. */
    static void writeModule(Path path, @Nullable Path sourceMap, ModuleFiles files, Console console) {
        Map<Path, byte[]> contents = new LinkedHashMap<>(Map.of(path, files.module()));
        if (sourceMap != null) {
            contents.put(sourceMap, Objects.requireNonNull(files.sourceMap()));
        }
        writeTogether(contents, null, console);
    }

    /** No file takes its place until all have been written. One of them may be an executable. */
    static void writeTogether(Map<Path, byte[]> contents, @Nullable Path executable, Console console) {
        Deque<Pending> waiting = new ArrayDeque<>();
        try {
            contents.forEach((path, content) -> {
                Pending pending =
                        prepare(path, sink -> sink.write(content), path.equals(executable) ? EXECUTABLE : DATA);
                // Publishing a stream is what writes it, so that must come before any file is replaced.
                if (pending.partial() == null) {
                    waiting.addFirst(pending);
                } else {
                    waiting.addLast(pending);
                }
            });
            while (!waiting.isEmpty()) {
                waiting.remove().publish(console);
            }
        } finally {
            waiting.forEach(Pending::discard);
        }
    }

    /** Whether the path is standard output, a device or a pipe. */
    static boolean isStream(Path path) {
        return STANDARD_OUTPUT.contains(path.toString())
                || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    /** Finds, before long work, the commonest reasons why the path could not be written after it. */
    static void check(Path path) {
        if (!isStream(path)) {
            prepare(path, _ -> {}, DATA).discard();
        }
    }

    /** The same, and demands that it is not the input, which messages call {@code what}. */
    static void refuseToReplace(Path path, String option, String what, Path input) {
        check(path);
        if (Files.exists(input) && collide(path, input)) {
            throw new InputException(
                    "writing " + path + " would replace " + what + " " + input, "name another file with " + option);
        }
    }

    /** Demands that a source map, if one is wanted, replaces neither its module nor an input. */
    static void checkSourceMap(SourceMaps maps, Path module, List<Path> inputs) {
        Path map = maps.output();
        if (map == null) {
            return;
        }
        String option = "--output-source-map";
        check(module);
        for (Path input : inputs) {
            refuseToReplace(map, option, "the input", input);
        }
        if (collide(map, module)) {
            throw new InputException(
                    option + " and the module would both be written to " + map, "name another file with " + option);
        }
    }

    /** Whether writing to both paths would write one file, which need not exist yet, or standard output twice. */
    static boolean collide(Path first, Path second) {
        if (isStream(first) || isStream(second)) {
            return STANDARD_OUTPUT.containsAll(List.of(first.toString(), second.toString()));
        }
        return destination(first).equals(destination(second));
    }

    private static Path destination(Path path) {
        try {
            Path file = replaceableFile(path);
            return file == null ? path : file.resolveSibling(".").toRealPath().resolve(file.getFileName());
        } catch (IOException cause) {
            throw cannotWrite(path, cause);
        }
    }

    static void createFolder(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (IOException cause) {
            throw new InputException("cannot create the folder " + folder + ": " + reason(cause));
        }
    }

    /** The process's umask applies to the permissions. Data that replaces a file keeps that file's. */
    private static Pending prepare(Path path, Content content, String permissions) {
        if (Files.isDirectory(path)) {
            throw new InputException("cannot write " + path + ": Is a directory");
        }
        try {
            Path file = STANDARD_OUTPUT.contains(path.toString()) ? null : replaceableFile(path);
            return file == null
                    ? new Pending(path, content, path, null)
                    : new Pending(path, content, file, writeBeside(file, content, permissions));
        } catch (IOException cause) {
            throw cannotWrite(path, cause);
        }
    }

    /** The regular file, perhaps yet to be made, at the end of the path's symbolic links; null for anything else. */
    private static @Nullable Path replaceableFile(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            return null;
        }
        Path file = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(file); links++) {
            Path folder = file.resolveSibling(".").toRealPath();
            // A link in /proc stands for a descriptor, whose holder would not see a file that took its place.
            if (links == MOST_LINKS || folder.startsWith("/proc")) {
                return null;
            }
            file = folder.resolve(Files.readSymbolicLink(file));
        }
        return file;
    }

    private static Path writeBeside(Path file, Content content, String permissions) throws IOException {
        // Files.createTempFile would start a SecureRandom; CREATE_NEW is all the protection that the name needs.
        long unique = System.nanoTime() ^ ((long) System.identityHashCode(content) << Integer.SIZE);
        Path partial = file.resolveSibling(".sinter-" + Long.toHexString(unique));
        SeekableByteChannel channel = Files.newByteChannel(
                partial,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
        try (channel) {
            // For an interrupt, which ends the JVM without unwinding.
            partial.toFile().deleteOnExit();
            content.writeTo(bytes -> {
                for (int done = 0; done < bytes.length; ) {
                    done += channel.write(ByteBuffer.wrap(bytes, done, Math.min(CHUNK, bytes.length - done)));
                }
            });
            if (permissions.equals(DATA) && Files.exists(file)) {
                Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(file));
            }
            return partial;
        } catch (IOException | RuntimeException | Error cause) {
            Files.deleteIfExists(partial);
            throw cause;
        }
    }

    static InputException cannotWrite(Path path, IOException cause) {
        return new InputException("cannot write " + path + ": " + reason(cause));
    }

    private static String reason(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "its folder does not exist";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file is in the way";
            case FileSystemException fault when fault.getReason() != null -> fault.getReason();
            default -> String.valueOf(cause.getMessage());
        };
    }
}
