package dev.sinter.api;

import static java.util.Objects.requireNonNull;

import dev.sinter.link.input.InputFile;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.type.MemoryType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * An object file, an archive, LLVM bitcode or a saved program, as its content says. It has its own copy of the bytes.
 *
 * <p>An input belongs to whoever made it until it is handed to a {@link LinkSession}, and from then on to that session
 * alone. The old handle can still be read, but not changed or handed over again. Any thread may use it.
 */
public final class LinkInput {
    private final Source content;
    private final boolean is64;
    private LinkOptions.Loading loading = LinkOptions.Loading.USUAL;
    private boolean isHandedOver;

    private LinkInput(Source content) {
        this.content = content;
        try {
            UserFiles.path(content.name());
            this.is64 = inspect();
        } catch (InputException fault) {
            throw new LinkFailedException(fault);
        }
    }

    /**
     * Reads the whole file now. The members of a thin archive are read when they are needed.
     *
     * @throws LinkFailedException if it is not a file that can be linked
     */
    public static LinkInput read(Path path) throws IOException {
        return new LinkInput(new Source(path.toString(), Files.readAllBytes(path)));
    }

    /**
     * Copies the bytes.
     *
     * @param name the path that diagnostics give it; no such file need exist
     * @throws LinkFailedException if they are not those of a file that can be linked
     */
    public static LinkInput of(String name, byte[] bytes) {
        return new LinkInput(new Source(requireNonNull(name), bytes.clone()));
    }

    /** Refuses a bad file, and tells whether it is an object for wasm64. An archive's members wait until they are used. */
    private boolean inspect() {
        if (isSavedProgram()) {
            ProgramFile.read(content);
            return false;
        }
        try (InputFile file = InputFile.of(content)) {
            MemoryType memory =
                    file.isArchive() ? null : file.objects().getFirst().object().memory();
            return memory != null && memory.limits().is64();
        }
    }

    /** What diagnostics call it: the path that it was read from, or the name that it was given. */
    public String name() {
        return content.name();
    }

    /**
     * The symbols of the input as it was given, in its own order; for an archive, those of all its members.
     *
     * @throws LinkFailedException if a member is damaged
     */
    public List<Symbol> symbols() {
        if (isSavedProgram()) {
            return List.copyOf(Symbols.of(ProgramFile.read(content).program(), name()));
        }
        try (InputFile file = InputFile.of(content)) {
            return file.objects().stream()
                    .flatMap(member -> Symbols.of(member.object()).stream())
                    .toList();
        } catch (InputException fault) {
            throw new LinkFailedException(fault);
        }
    }

    /**
     * Sets whether each object in it joins the link only if that needs one of its symbols. By default an archive is
     * lazy and a single object is not; the opposites are {@code --whole-archive} and {@code --start-lib}.
     *
     * @return this input
     * @throws IllegalStateException if it has been handed to a session
     */
    public synchronized LinkInput setLazy(boolean isLazy) {
        if (isHandedOver) {
            throw new IllegalStateException(name() + " belongs to a session, and can no longer be changed");
        }
        loading = isLazy ? LinkOptions.Loading.WHEN_NEEDED : LinkOptions.Loading.ALWAYS;
        return this;
    }

    /** Ends the maker's ownership. A base is never lazy. */
    synchronized LinkOptions.Input handOver(boolean isBase) {
        if (isHandedOver) {
            throw new IllegalStateException(name() + " belongs to a session already; read it again for another use");
        }
        if (isBase && loading == LinkOptions.Loading.WHEN_NEEDED) {
            throw new IllegalArgumentException(name() + " is lazy, but a base joins the link as a whole");
        }
        isHandedOver = true;
        return new LinkOptions.Input(name(), false, false, isBase ? LinkOptions.Loading.ALWAYS : loading, content);
    }

    boolean isSavedProgram() {
        return ProgramFile.isOne(content.bytes());
    }

    boolean is64() {
        return is64;
    }

    @Override
    public String toString() {
        return name();
    }
}
