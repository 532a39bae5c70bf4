package dev.sinter.link;

import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The whole link, from a command line's meaning to the bytes of a module. */
public final class Linker {
    /** Where the linker talks to the user. Errors are thrown instead, all in one {@link InputException}. */
    public interface Messages {
        /** A warning, without a prefix or a final newline. */
        void warn(String message);

        /** Lines for standard output, each with its newline. */
        void print(String text);
    }

    /** Something for the caller to write. */
    public record OutputFile(Path path, byte[] content) {}

    /** How long a phase took. */
    public record Timing(String phase, long nanoseconds) {}

    /** The module, the reports that go to files, and the linker's own phases in order. */
    public record Result(OutputFile module, List<OutputFile> reports, List<Timing> timings) {}

    private Linker() {}

    /** Links, and from {@code -O1} up lets {@code optimise} edit the program before it is laid out. */
    @SuppressWarnings("DoNotCallSuggester")
    public static Result link(LinkOptions options, Consumer<Program> optimise, Messages messages) {
        throw new InputException("linking is not available yet");
    }
}
