package dev.sinter.cli.fuzz;

import dev.sinter.cli.Workspace;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One of Sinter's parsers, as the fuzzer sees it. */
interface Target {
    /** By the names that {@code scripts/fuzz-parser} takes. */
    Map<String, Supplier<Target>> ALL = Map.of(
            "wasm", WasmTarget::new,
            "dwarf", DwarfTarget::new,
            "source-map", SourceMapTarget::new,
            "trace", TraceTarget::new,
            "archive", ArchiveTarget::new,
            "bitcode", BitcodeTarget::new,
            "rules", RulesTarget::new,
            "program", ProgramTarget::new);

    /** Small valid inputs that together use most of the format. */
    List<byte[]> seeds(Workspace here) throws IOException;

    /**
     * Reads the input, and does with it what a command would do next.
     *
     * @throws InputException if it is refused; any other exception is a bug
     */
    void consume(byte[] input) throws IOException;
}
