package dev.sinter.link.options;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.PluginChoices;
import dev.sinter.wasm.io.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a command line asks of the linker. */
public record LinkOptions(
        Action action,
        Inputs inputs,
        Symbols symbols,
        Memory memory,
        Table table,
        Features features,
        Output output,
        Reports reports,
        Optimisation optimisation,
        Steps steps,
        Bitcode bitcode,
        @Nullable Dynamic dynamic) {
    /** The options for a link that turns out to have bitcode, which is optimised even if no level is given. */
    public LinkOptions forBitcode() {
        return optimisation.isLevelGiven || bitcode.level == '0' ? this : at(bitcode.level);
    }

    /** The same link, in which no code moves and DWARF stays as it is. */
    public LinkOptions exact() {
        return at('0');
    }

    private LinkOptions at(char level) {
        Output form = new Output(
                output.path,
                output.soname,
                output.stripping,
                level != '0',
                output.mergesStrings,
                output.sourceMaps,
                output.buildId,
                output.product);
        return new LinkOptions(
                action,
                inputs,
                symbols,
                memory,
                table,
                features,
                form,
                reports,
                optimisation.at(level),
                steps,
                bitcode,
                dynamic);
    }

    /** Whether a dynamic loader chooses where the module's data and table entries go. */
    public boolean isMovable() {
        return dynamic != null && dynamic.isMovable();
    }

    /** The same link, of other files. */
    public LinkOptions withFiles(List<Input> files) {
        Inputs others = new Inputs(files, inputs.libraryPath());
        return new LinkOptions(
                action,
                others,
                symbols,
                memory,
                table,
                features,
                output,
                reports,
                optimisation,
                steps,
                bitcode,
                dynamic);
    }

    /** The same link, without a dynamic loader. */
    public LinkOptions statically() {
        return new LinkOptions(
                action, inputs, symbols, memory, table, features, output, reports, optimisation, steps, bitcode, null);
    }

    public enum Action {
        LINK,
        PRINT_HELP,
        PRINT_VERSION,
        PRINT_VERSION_AND_LINK
    }

    public record Inputs(List<Input> files, List<Path> libraryPath) {}

    /** A path, or the name that followed {@code -l}; or a file whose {@code content} has been read already. */
    public record Input(
            String name,
            boolean isLibrary,
            boolean mayBeShared,
            Loading loading,
            @Nullable Source content) {
        public Input(String name, boolean isLibrary, Loading loading) {
            this(name, isLibrary, false, loading, null);
        }
    }

    /**
     * A link whose result a dynamic loader joins to other modules.
     *
     * @param isSymbolic whether a library's own definitions serve it, whatever other modules define
     * @param importsAll whether every undefined symbol is left to the loader
     * @param checksSignatures whether a call must agree with the shared library that defines the function
     */
    public record Dynamic(
            Form form, boolean isSymbolic, boolean importsAll, boolean checksSignatures, List<String> runtimePath) {
        public enum Form {
            LIBRARY,
            MOVABLE_EXECUTABLE,
            /** One that has its own stack and table, and its data at the addresses of a static link. */
            FIXED_EXECUTABLE
        }

        public boolean isLibrary() {
            return form == Form.LIBRARY;
        }

        /** Whether the loader chooses where its data and its table entries go. */
        public boolean isMovable() {
            return form != Form.FIXED_EXECUTABLE;
        }
    }

    /** When the objects in an input join the link. */
    public enum Loading {
        /** An object always; an archive's members when they are needed. */
        USUAL,
        ALWAYS,
        WHEN_NEEDED
    }

    /**
     * How symbols are resolved, and which of them keep code alive.
     *
     * @param needed symbols whose archive members are loaded although nothing may refer to them
     * @param mayStayUndefined symbols that are imported, or for data are null, if nothing defines them
     */
    public record Symbols(
            @Nullable String entry,
            Exports exports,
            List<String> needed,
            List<String> wrapped,
            Set<String> mayStayUndefined,
            boolean importsUndefined,
            Severity undefined,
            Severity duplicates,
            boolean removesUnreachable) {}

    /** The symbols that are exported besides the entry point and those that their object files mark. */
    public record Exports(List<String> required, List<String> ifDefined, boolean allVisible, boolean all) {}

    public enum Severity {
        IGNORE,
        WARNING,
        ERROR
    }

    /** The shape of memory 0. Sizes are in bytes, and 0 leaves the choice to layout. */
    public record Memory(
            boolean is64,
            boolean shared,
            @Nullable ImportName importName,
            @Nullable String exportName,
            boolean stackFirst,
            long stackSize,
            long globalBase,
            long initialHeap,
            long initialSize,
            long maximumSize,
            boolean growable,
            boolean mergesSegments) {
        /** The most bytes that engines accept; for 64 bits the specification would allow more. */
        public long largestSize() {
            return is64 ? 1L << 34 : 1L << 32;
        }

        /** Data from address 0, in an area that a loader has filled with zeros. Any shared memory will do. */
        public Memory forLoader() {
            return new Memory(
                    is64,
                    shared,
                    null,
                    exportName,
                    true,
                    0,
                    0,
                    initialHeap,
                    initialSize,
                    shared && growable && maximumSize == 0 ? largestSize() : maximumSize,
                    growable,
                    mergesSegments);
        }

        public Memory withStackSize(long size) {
            return new Memory(
                    is64,
                    shared,
                    importName,
                    exportName,
                    stackFirst,
                    size,
                    globalBase,
                    initialHeap,
                    initialSize,
                    maximumSize,
                    growable,
                    mergesSegments);
        }
    }

    /** The shape of the indirect function table, whose first function goes in the slot {@code base}. */
    public record Table(boolean imported, boolean exported, boolean growable, int base) {
        /** The most elements in a table that engines accept. */
        public static final int MAX_SIZE = 10_000_000;
    }

    /** The target features: {@code only} those listed, or if that is null those of the inputs; and {@code extra}. */
    public record Features(@Nullable List<String> only, List<String> extra, boolean checked) {}

    public enum Product {
        MODULE,
        /** A module that keeps its symbols and relocations, and so its code as it is. */
        MODULE_WITH_RELOCATIONS,
        OBJECT
    }

    /**
     * The module's file and form.
     *
     * @param soname the module's name; null if that is to be its file's
     * @param compact whether relocated numbers take their shortest form, which moves code
     * @param mergesStrings whether strings share bytes, in data and in DWARF; only an explicit {@code -O0} says no
     */
    public record Output(
            Path path,
            @Nullable String soname,
            Stripping stripping,
            boolean compact,
            boolean mergesStrings,
            SourceMaps sourceMaps,
            @Nullable BuildId buildId,
            Product product) {
        public static final Path DEFAULT_PATH = Path.of("a.out");

        public String fileName() {
            return String.valueOf(path.getFileName());
        }

        /** What may be left out from the start. A source map is made from DWARF, even if the module is to have none. */
        public Stripping earlyStripping() {
            return sourceMaps.output() == null ? stripping : stripping.sparingLines();
        }
    }

    /** What the linker tells the user. A report's file is {@link #STANDARD_OUTPUT}, or null if it is not wanted. */
    public record Reports(
            @Nullable Path map,
            @Nullable Path whyExtract,
            boolean tracesFiles,
            Set<String> tracedSymbols,
            boolean printsRemoved,
            boolean demangles,
            boolean fatalWarnings,
            long errorLimit,
            List<String> unknownKeywords,
            @Nullable Reproduction reproduction) {
        public static final Path STANDARD_OUTPUT = Path.of("-");
    }

    /**
     * What the linker carries for the optimiser.
     *
     * @param level what followed the last {@code -O}: one of {@code 0123sz}
     * @param isLevelGiven whether there was an {@code -O}, or else the level is the command's default
     * @param threads 0 if the user did not say
     * @param rules files of rules to apply as well as the standard ones
     * @param pluginPath each a list of folders and jars, with colons between them
     */
    public record Optimisation(
            char level,
            boolean isLevelGiven,
            int threads,
            List<Path> rules,
            boolean timePasses,
            List<String> printAfter,
            List<String> skipPasses,
            boolean verifyIr,
            boolean statistics,
            PluginChoices plugins,
            List<String> pluginPath) {
        public static final List<String> LEVELS = List.of("0", "1", "2", "3", "s", "z");
        public static final int MAX_THREADS = 1024;

        public boolean isEnabled() {
            return level != '0';
        }

        Optimisation at(char other) {
            return new Optimisation(
                    other,
                    isLevelGiven,
                    threads,
                    rules,
                    timePasses,
                    printAfter,
                    skipPasses,
                    verifyIr,
                    statistics,
                    plugins,
                    pluginPath);
        }
    }

    /**
     * What matters only if an input is LLVM bitcode.
     *
     * @param level the level to optimise at if there is no {@code -O}
     * @param wantsJavaScriptExceptions whether {@code -mllvm} asks for Emscripten's own lowering of C++ exceptions
     * @param wantsJavaScriptJumps the same for {@code setjmp}, as Emscripten does by default
     * @param usesLegacyExceptions null if no flag says, as for {@code lowersLongJumps}
     */
    public record Bitcode(
            char level,
            boolean wantsJavaScriptExceptions,
            boolean wantsJavaScriptJumps,
            @Nullable Boolean usesLegacyExceptions,
            @Nullable Boolean lowersLongJumps) {}

    /**
     * How the link is taken in steps.
     *
     * @param savesProgram whether it stops once the program is merged, and writes that
     * @param mergingFlag a flag that was given and that only merging heeds, so that a saved program cannot; or null
     */
    public record Steps(
            boolean savesProgram,
            boolean keepsStages,
            @Nullable String mergingFlag) {}
}
