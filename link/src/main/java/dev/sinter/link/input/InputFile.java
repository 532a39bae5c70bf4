package dev.sinter.link.input;

import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.wasm.custom.DynamicSection;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A file that the command line names: an archive or a single object, as its content and not its name says. */
public final class InputFile implements AutoCloseable {
    /** A symbol that some member defines. */
    public record Definition(String symbol, Member member) {}

    private final OpenFile file;
    private final String magic;
    private final @Nullable Archive archive;

    private InputFile(OpenFile file) {
        this.file = file;
        this.magic = file.text(0, Archive.MAGIC_SIZE);
        this.archive = Archive.isArchive(magic) ? new Archive(file, magic) : null;
    }

    /** Finds the file that follows {@code -l}. In each folder a shared library comes before an archive. */
    public static Path findLibrary(String name, boolean mayBeShared, List<Path> libraryPath) {
        List<String> files = name.startsWith(":")
                ? List.of(name.substring(1))
                : mayBeShared ? List.of("lib" + name + ".so", "lib" + name + ".a") : List.of("lib" + name + ".a");
        StringJoiner searched = new StringJoiner(", ", " in ", "").setEmptyValue("");
        for (Path directory : libraryPath) {
            for (String file : files) {
                Path path = directory.resolve(UserFiles.path(file));
                if (Files.isRegularFile(path)) {
                    return path;
                }
            }
            searched.add(directory.toString());
        }
        throw new InputException(
                "unable to find library -l" + name + ": there is no " + String.join(" or ", files) + searched,
                "name the directory that holds it with -L");
    }

    /** The file must stay open for as long as members may be read from it. */
    public static InputFile open(LinkOptions.Input input, List<Path> libraryPath) {
        if (input.content() != null) {
            return of(input.content());
        }
        return open(
                input.isLibrary()
                        ? findLibrary(input.name(), input.mayBeShared(), libraryPath)
                        : UserFiles.path(input.name()));
    }

    public static InputFile of(Source content) {
        return new InputFile(new OpenFile(content));
    }

    public static InputFile open(Path path) {
        OpenFile file = new OpenFile(path);
        try {
            return new InputFile(file);
        } catch (InputException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public void close() {
        file.close();
    }

    public boolean isArchive() {
        return archive != null;
    }

    /** Null unless it is one. */
    public @Nullable StubLibrary stubLibrary() {
        return StubLibrary.isOne(magic) ? StubLibrary.read(file.name(), file.text(0, file.size())) : null;
    }

    public boolean isSharedLibrary() {
        return archive == null && DynamicSection.opens(file.text(0, DynamicSection.REACH));
    }

    public SharedLibrary sharedLibrary() {
        return SharedLibrary.read(new Source(file.name(), file.read(0, file.size())));
    }

    public String name() {
        return file.name();
    }

    /** The files that hold its members, if it is a thin archive, from the archive's folder. */
    public List<Path> memberFiles() {
        return archive == null ? List.of() : archive.memberFiles();
    }

    public List<Member> objects() {
        if (archive == null) {
            return List.of(Member.of(new Source(file.name(), file.read(0, file.size()))));
        }
        List<Member> objects = new ArrayList<>();
        for (Member member : archive.members()) {
            if (member.isObject()) {
                objects.add(member);
            }
        }
        return objects;
    }

    /** Its object files. If an archive has members but none is an object, that earns a warning. */
    public List<Member> objects(Diagnostics diagnostics) {
        List<Member> objects = objects();
        if (objects.isEmpty() && archive != null && !archive.members().isEmpty()) {
            diagnostics.warn(archive.members().getFirst().name()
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

    /** The whole file if it is a saved program, and otherwise null. */
    public @Nullable Source savedProgram() {
        boolean isOne = ProgramFile.isOne(file.read(0, Math.min(Integer.BYTES, file.size())));
        return isOne ? new Source(file.name(), file.read(0, file.size())) : null;
    }
}
