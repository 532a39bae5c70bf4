package dev.sinter.link.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.link.input.InputFile;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Reproduction;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Packs a link for another machine, in wasm-ld's form: one folder with {@code response.txt}, {@code version.txt}, and
 * each input under its absolute path. What cannot be read is left out, so that the link fails there as it does here.
 */
public final class Reproducer {
    private final LinkOptions options;
    private final Map<String, byte[]> files = new LinkedHashMap<>();

    private final Iterator<LinkOptions.Input> libraries;

    private Reproducer(LinkOptions options) {
        this.options = options;
        libraries = options.inputs().files().stream()
                .filter(LinkOptions.Input::isLibrary)
                .iterator();
    }

    public static byte[] archive(Reproduction request, LinkOptions options, String version) {
        Reproducer reproducer = new Reproducer(options);
        StringBuilder response = new StringBuilder();
        for (Reproduction.Word word : request.words()) {
            response.append(quoted(word.flag() + reproducer.rewrite(word))).append('\n');
        }
        String folder = UserFiles.stem(request.archive()) + "/";
        Tar tar = new Tar();
        tar.add(folder + "response.txt", response.toString().getBytes(UTF_8));
        tar.add(folder + "version.txt", version.getBytes(UTF_8));
        reproducer.files.forEach((name, content) -> tar.add(folder + name, content));
        return tar.finish();
    }

    private static String quoted(String word) {
        return word.matches("[\\w./:=,+-]+") ? word : '"' + word.replaceAll("[\"\\\\]", "\\\\$0") + '"';
    }

    private String rewrite(Reproduction.Word word) {
        return switch (word.role()) {
            case PLAIN -> word.text();
            case INPUT -> addInput(UserFiles.path(word.text()));
            case LIBRARY -> addLibrary(word.text());
            case READ -> addAll(word.text());
            case WRITTEN -> String.valueOf(UserFiles.path(word.text()).getFileName());
        };
    }

    private String addLibrary(String name) {
        try {
            return addInput(InputFile.findLibrary(
                    name, libraries.next().mayBeShared(), options.inputs().libraryPath()));
        } catch (InputException missing) {
            return "-l" + name;
        }
    }

    private String addInput(Path path) {
        try (InputFile file = InputFile.open(path)) {
            for (Path member : file.memberFiles()) {
                add(path.resolveSibling(member));
            }
        } catch (InputException damaged) {
            // The link reports it.
        }
        return add(path);
    }

    private String addAll(String paths) {
        StringJoiner names = new StringJoiner(":");
        for (String path : Files.exists(UserFiles.path(paths)) ? List.of(paths) : List.of(paths.split(":", -1))) {
            names.add(path.isEmpty() ? "" : add(UserFiles.path(path)));
        }
        return names.toString();
    }

    /** Adds a file, or all those in a folder, and returns its name in the archive. */
    private String add(Path path) {
        try (Stream<Path> tree = Files.isReadable(path) ? Files.walk(path) : Stream.empty()) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                files.put(nameOf(file), Files.readAllBytes(file));
            }
        } catch (IOException cause) {
            throw UserFiles.cannotRead(path, cause);
        }
        return nameOf(path);
    }

    private static String nameOf(Path path) {
        return path.toAbsolutePath().normalize().toString().substring(1);
    }
}
