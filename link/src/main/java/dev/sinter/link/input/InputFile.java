package dev.sinter.link.input;

import dev.sinter.link.options.UserFiles;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A file that the command line names: an archive or a single object, as its content and not its name says. */
public final class InputFile {
    /** Below this size, reading a file is cheaper than mapping it. */
    private static final int SMALLEST_MAPPED = 1 << 16;

    /** A symbol that some member defines. */
    public record Definition(String symbol, Member member) {}

    private final @Nullable Archive archive;
    private final List<Member> single;

    private InputFile(@Nullable Archive archive, List<Member> single) {
        this.archive = archive;
        this.single = single;
    }

    /** Finds the file that follows {@code -l}. */
    public static Path findLibrary(String name, List<Path> libraryPath) {
        Path file = UserFiles.path(name.startsWith(":") ? name.substring(1) : "lib" + name + ".a");
        StringJoiner searched = new StringJoiner(", ", " in ", "").setEmptyValue("");
        for (Path directory : libraryPath) {
            if (Files.isRegularFile(directory.resolve(file))) {
                return directory.resolve(file);
            }
            searched.add(directory.toString());
        }
        throw new InputException(
                "unable to find library -l" + name + ": there is no " + file + searched,
                "name the directory that holds it with -L");
    }

    public static InputFile open(Path path) {
        ByteBuffer content = load(path);
        if (Archive.isArchive(content)) {
            return new InputFile(new Archive(path, content), List.of());
        }
        if (startsWith(content, "#STUB")) {
            throw new InputException(
                    path + " is a stub library, which is not supported yet",
                    "list its symbols in an --allow-undefined-file instead");
        }
        byte[] bytes = new byte[content.limit()];
        content.get(0, bytes);
        return new InputFile(null, List.of(Member.of(new Source(path.toString(), bytes))));
    }

    private static ByteBuffer load(Path path) {
        try {
            long size = Files.size(path);
            if (size < SMALLEST_MAPPED || !Files.isRegularFile(path)) {
                return ByteBuffer.wrap(Files.readAllBytes(path));
            }
            if (size > Integer.MAX_VALUE - SMALLEST_MAPPED) {
                throw new InputException(path + " is too large: the limit is 2 GiB", "split it");
            }
            try (FileChannel channel = FileChannel.open(path)) {
                return channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
            }
        } catch (IOException e) {
            throw UserFiles.cannotRead(path, e);
        }
    }

    static boolean startsWith(ByteBuffer content, String magic) {
        byte[] bytes = magic.getBytes(StandardCharsets.US_ASCII);
        return content.limit() >= bytes.length && content.slice(0, bytes.length).equals(ByteBuffer.wrap(bytes));
    }

    public boolean isArchive() {
        return archive != null;
    }

    /** Its object files. If an archive has members but none is an object, that earns a warning. */
    public List<Member> objects(Diagnostics diagnostics) {
        if (archive == null) {
            return single;
        }
        List<Member> members = archive.members();
        List<Member> objects = new ArrayList<>();
        for (Member member : members) {
            if (member.isObject()) {
                objects.add(member);
            }
        }
        if (objects.isEmpty() && !members.isEmpty()) {
            diagnostics.warn(members.getFirst().name()
                    + " is not a WebAssembly object file, nor is anything else in that archive");
        }
        return objects;
    }

    /** The symbols that an archive's index lists, without reading any member. */
    public List<Definition> indexedDefinitions() {
        return archive == null ? List.of() : archive.index();
    }

    /** The symbols that its objects define for others to use. */
    public List<Definition> definitions(Diagnostics diagnostics) {
        List<Definition> indexed = indexedDefinitions();
        if (!indexed.isEmpty()) {
            return indexed;
        }
        List<Definition> definitions = new ArrayList<>();
        for (Member member : objects(diagnostics)) {
            for (ObjectSymbol symbol : member.object().symbols()) {
                if (symbol.isDefined() && !symbol.isLocal()) {
                    definitions.add(new Definition(symbol.name(), member));
                }
            }
        }
        return definitions;
    }
}
