package dev.sinter.link.options;

import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Opens the files that a command line names, and says why when it cannot. */
public final class UserFiles {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private UserFiles() {}

    public static Path path(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new InputException(
                    "cannot use the path " + name + ": " + e.getReason(),
                    "for a name outside ASCII, run in a UTF-8 locale");
        }
    }

    /** A file's name without its folder and its last extension. */
    public static String stem(Path path) {
        String name = String.valueOf(path.getFileName());
        int dot = name.lastIndexOf('.');
        return dot > 0 ? name.substring(0, dot) : name;
    }

    public static InputException cannotRead(Path path, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            default -> Files.isDirectory(path) ? "it is a directory" : String.valueOf(cause.getMessage());
        };
        return new InputException("cannot read " + path + ": " + reason);
    }

    /** The content of a UTF-8 file, less its byte-order mark. */
    public static String text(Path path) {
        String text;
        try {
            text = Files.readString(path);
        } catch (CharacterCodingException e) {
            throw notText(path);
        } catch (IOException e) {
            throw cannotRead(path, e);
        }
        if (text.indexOf(0) >= 0) {
            throw notText(path);
        }
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    /** The lines of a file, trimmed, less blank ones and comments. */
    static List<String> lines(Path path) {
        List<String> lines = new ArrayList<>();
        for (String line : text(path).replace('\r', '\n').split("\n", -1)) {
            String content = line.strip();
            if (!content.isEmpty() && !content.startsWith("#")) {
                lines.add(content);
            }
        }
        return lines;
    }

    private static InputException notText(Path path) {
        return new InputException(path + " is not UTF-8 text", "save it in the UTF-8 encoding");
    }
}
