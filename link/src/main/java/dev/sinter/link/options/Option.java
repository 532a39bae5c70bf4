package dev.sinter.link.options;

import java.util.List;
import java.util.StringJoiner;

/** The option table: wasm-ld's flags as LLD 22 has them, then Sinter's own. */
enum Option {
    OUTPUT("o", "FILE", "Write the module to FILE (default: a.out)"),
    EMIT("emit", "KIND", "Write a module (wasm, the default), or save the merged program (program)"),
    SAVE_TEMPS("save-temps", "Also save the program at each stage, beside the output"),
    RELOCATABLE("r i relocatable", "Write one object file, for a later link"),
    EMIT_RELOCATIONS("q emit-relocs", "Keep symbols and relocations in the module, and do not optimise it"),
    SHARED("shared", "Write a shared library"),
    PIE("pie", "Write an executable that a dynamic loader places"),
    NO_PIE("no-pie", "Undo --pie"),
    SYMBOLIC("Bsymbolic", "Bind a shared library's uses of its own symbols to them"),
    NO_SIGNATURE_CHECK("no-shlib-sigcheck", "Let a call disagree with a shared library's signature"),
    RUNTIME_PATH("rpath", "DIR", "Have the dynamic loader search DIR"),
    DYNAMIC("Bdynamic call_shared dy", "Use the shared libraries that follow (default with --shared and --pie)"),
    STATIC("Bstatic dn non_shared static", "Use no shared library that follows"),
    LIBRARY("l library", "NAME", "Link libNAME.a, or with :NAME that very file"),
    LIBRARY_PATH("L library-path", "DIR", "Search DIR for libraries"),
    MACHINE("m", "TARGET", "Link for wasm32 (default) or wasm64"),
    WHOLE_ARCHIVE("whole-archive", "Load every member of the archives that follow"),
    NO_WHOLE_ARCHIVE("no-whole-archive", "Load members only when they are needed (default)"),
    START_LIB("start-lib", "Treat the objects that follow as members of an archive"),
    END_LIB("end-lib", "End what --start-lib began"),
    RSP_QUOTING("rsp-quoting", "STYLE", "Read @FILE with posix (default) or windows quoting"),

    LEVEL("O", "LEVEL", "Optimise at level 1, 2, 3, s or z; with 0, do not even merge strings"),
    BITCODE_LEVEL(
            "lto-O", Syntax.PREFIX, "LEVEL", "Without -O, optimise a link that has bitcode at this level (default: 2)"),
    LLVM_FLAG("mllvm", "FLAG", "Choose how bitcode gets exceptions and setjmp; other flags have no effect"),
    THREADS("threads", "N", "Optimise on N threads (default: all processors)"),
    TIME_PASSES("time-passes", "Print the time that each pass takes"),
    PRINT_AFTER("print-after", "PASS", "Print each function after PASS"),
    RULES("rules", "FILE", "Apply the rules in FILE as well as the standard ones"),
    SKIP_PASS("skip-pass", "PASS", "Leave PASS out"),
    VERIFY_IR("verify-ir", "Verify each function after each pass"),
    STATISTICS("stats", "Print what the optimiser did"),

    PLUGIN("plugin", "NAME", "Run this plugin"),
    NO_PLUGIN("no-plugin", "NAME", "Do not run this plugin"),
    NO_AUTO_PLUGINS("no-auto-plugins", "Run only the plugins that are named"),
    PLUGIN_PATH("plugin-path", "PATH", "Look for plugins in these folders and jars first"),
    PLUGIN_OPTION("plugin-option", "NAME:KEY[=VALUE]", "Give a plugin an option"),

    ENTRY("e entry", "SYMBOL", "Export SYMBOL as the entry point (default: _start)"),
    NO_ENTRY("no-entry", "Have no entry point"),
    EXPORT("export", "SYMBOL", "Export SYMBOL"),
    EXPORT_IF_DEFINED("export-if-defined", "SYMBOL", "Export SYMBOL if an input defines it"),
    EXPORT_ALL("export-all", "Export every symbol that is not local"),
    EXPORT_DYNAMIC("E export-dynamic", "Export every symbol that is not hidden"),
    NO_EXPORT_DYNAMIC("no-export-dynamic", "Undo --export-dynamic"),
    UNDEFINED("u undefined", "SYMBOL", "Load the archive member that defines SYMBOL"),
    WRAP("wrap", "SYMBOL", "Send SYMBOL to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL"),
    ALLOW_UNDEFINED("allow-undefined", "Both --import-undefined and --unresolved-symbols=ignore-all"),
    ALLOW_UNDEFINED_FILE("allow-undefined-file", "FILE", "Let the symbols in FILE, one a line, stay undefined"),
    IMPORT_UNDEFINED("import-undefined", "Import undefined symbols, except for data"),
    UNRESOLVED_SYMBOLS("unresolved-symbols", "POLICY", "report-all (default), ignore-all or import-dynamic"),
    WARN_UNRESOLVED("warn-unresolved-symbols", "Report undefined symbols as warnings"),
    ERROR_UNRESOLVED("error-unresolved-symbols", "Report undefined symbols as errors (default)"),
    ALLOW_MULTIPLE("allow-multiple-definition", "Take the first of several definitions"),
    NO_ALLOW_MULTIPLE("no-allow-multiple-definition", "Refuse several definitions (default)"),
    NOINHIBIT_EXEC("noinhibit-exec", "Report undefined and duplicate symbols as warnings"),
    GC_SECTIONS("gc-sections", "Remove unreachable functions and data (default)"),
    NO_GC_SECTIONS("no-gc-sections", "Keep unreachable functions and data"),

    KEYWORD("z", "KEYWORD", "stack-size=BYTES (default: 65536), or muldefs"),
    STACK_FIRST("stack-first", "Put the stack below the data (default without --global-base)"),
    NO_STACK_FIRST("no-stack-first", "Put the stack above the data"),
    GLOBAL_BASE("global-base", "ADDRESS", "Start the data at ADDRESS"),
    INITIAL_HEAP("initial-heap", "BYTES", "Start with a heap of at least this size"),
    INITIAL_MEMORY("initial-memory", "BYTES", "Start with a memory of this size"),
    MAX_MEMORY("max-memory", "BYTES", "Let the memory grow to this size"),
    NO_GROWABLE_MEMORY("no-growable-memory", "Do not let the memory grow"),
    PAGE_SIZE("page-size", "BYTES", "The size of a page; only 65536 is supported"),
    SHARED_MEMORY("shared-memory", "Share the memory between threads"),
    IMPORT_MEMORY("import-memory", "[=MODULE,NAME]", "Import the memory (default: env,memory)"),
    EXPORT_MEMORY("export-memory", "[=NAME]", "Export the memory (default, as memory, unless it is imported)"),
    MERGE_DATA("merge-data-segments", "Gather .data.* into .data, and so on (default)"),
    NO_MERGE_DATA("no-merge-data-segments", "Give each input segment name a segment of its own"),
    IMPORT_TABLE("import-table", "Import the indirect function table"),
    EXPORT_TABLE("export-table", "Export the indirect function table"),
    GROWABLE_TABLE("growable-table", "Give that table no maximum size"),
    TABLE_BASE("table-base", "SLOT", "Start function addresses at SLOT (default: 1)"),

    FEATURES("features", "LIST", "Allow these target features only (default: those of the inputs)"),
    EXTRA_FEATURES("extra-features", "LIST", "Allow these target features too"),
    CHECK_FEATURES("check-features", "Refuse inputs whose features conflict (default)"),
    NO_CHECK_FEATURES("no-check-features", "Accept inputs whose features conflict"),

    STRIP_ALL("s strip-all", "Leave out DWARF, names, producers and target features"),
    STRIP_DEBUG("S strip-debug", "Leave out DWARF"),
    KEEP_SECTION("keep-section", "NAME", "Keep this custom section when stripping"),
    OUTPUT_SOURCE_MAP("output-source-map", "FILE", "Write a source map to FILE, from the inputs' DWARF"),
    SOURCE_MAP_URL("source-map-url", "URL", "Say in the module that its source map is at URL"),
    COMPRESS_RELOCATIONS("compress-relocations", "Write the shortest numbers, as -O1 and up do"),
    SONAME("soname", "NAME", "Name the module (default: the output's file name)"),
    BUILD_ID("build-id", "[=STYLE]", "Add an id: fast (without =), sha1, uuid, 0xHEX or none"),
    DEMANGLE("demangle", "Demangle symbols in names and messages (default)"),
    NO_DEMANGLE("no-demangle", "Leave symbols mangled"),

    MAP("Map", "FILE", "Write a link map to FILE"),
    PRINT_MAP("M print-map", "Print a link map"),
    WHY_EXTRACT("why-extract", "FILE", "Write why each archive member was loaded to FILE, or with - print it"),
    REPRODUCE("reproduce", "FILE", "First write the arguments and all inputs to the tar archive FILE"),
    TRACE("t trace", "Print each object file as it is loaded"),
    TRACE_SYMBOL("y trace-symbol", "SYMBOL", "Print the files that define or refer to SYMBOL"),
    PRINT_GC_SECTIONS("print-gc-sections", "Print what is removed as unreachable"),
    NO_PRINT_GC_SECTIONS("no-print-gc-sections", "Undo --print-gc-sections"),
    FATAL_WARNINGS("fatal-warnings", "Treat the linker's warnings as errors"),
    NO_FATAL_WARNINGS("no-fatal-warnings", "Undo --fatal-warnings"),
    ERROR_LIMIT("error-limit", "N", "Print at most N errors (default: 0, for all)"),
    HELP("help", "Print this help"),
    VERSION("version", "Print the version"),
    VERSION_FIRST("v V", "Print the version, then link if there are inputs"),

    // These choose a driver, or steer LLVM's code generator or LLD's warnings and log.
    IGNORED(
            "experimental-pic no-color-diagnostics verbose disable-verify lto-debug-pass-manager start-group end-group"),
    IGNORED_WITH_VALUE("flavor lto-partitions thinlto-cache-dir thinlto-cache-policy thinlto-jobs", Syntax.VALUE),
    IGNORED_WITH_OPTIONAL_VALUE("color-diagnostics", Syntax.OPTIONAL_VALUE),
    IGNORED_PREFIX("lto-CGO", Syntax.PREFIX),

    UNSUPPORTED("lto-emit-asm thinlto-emit-imports-files thinlto-emit-index-files"),
    UNSUPPORTED_WITH_VALUE("lto-obj-path thinlto-object-suffix-replace thinlto-prefix-replace", Syntax.VALUE),
    UNSUPPORTED_WITH_OPTIONAL_VALUE("thinlto-index-only", Syntax.OPTIONAL_VALUE),

    /** A word that is no flag. */
    FILE("");

    enum Syntax {
        FLAG,
        /** The value is the next word, or follows {@code =}; after a name of one letter it follows directly. */
        VALUE,
        /** The value, if there is one, follows {@code =}. */
        OPTIONAL_VALUE,
        /** The value follows the name directly. */
        PREFIX
    }

    private static final int HELP_COLUMN = 34;

    private final String names;
    private final Syntax syntax;
    private final String label;
    private final String help;

    Option(String names) {
        this(names, Syntax.FLAG);
    }

    Option(String names, Syntax syntax) {
        this(names, syntax, "", "");
    }

    Option(String names, String help) {
        this(names, Syntax.FLAG, "", help);
    }

    Option(String names, String label, String help) {
        this(names, label.startsWith("[") ? Syntax.OPTIONAL_VALUE : Syntax.VALUE, label, help);
    }

    Option(String names, Syntax syntax, String label, String help) {
        this.names = names;
        this.syntax = syntax;
        this.label = label;
        this.help = help;
    }

    /** Its names, without their dashes. */
    List<String> names() {
        return names.isEmpty() ? List.of() : List.of(names.split(" ", -1));
    }

    Syntax syntax() {
        return syntax;
    }

    boolean hasEffect() {
        return !help.isEmpty();
    }

    /** Whether a link that finishes a saved program can do as it says, or has no need to. */
    boolean appliesAfterMerging() {
        return switch (this) {
            case FILE, LIBRARY_PATH, DYNAMIC, STATIC, NO_PIE, RSP_QUOTING, OUTPUT, EMIT, SAVE_TEMPS, MAP, PRINT_MAP ->
                true;
            case LEVEL, THREADS, TIME_PASSES, PRINT_AFTER, RULES, SKIP_PASS, VERIFY_IR, STATISTICS -> true;
            case PLUGIN, NO_PLUGIN, NO_AUTO_PLUGINS, PLUGIN_PATH, PLUGIN_OPTION -> true;
            case STRIP_ALL, STRIP_DEBUG, KEEP_SECTION, COMPRESS_RELOCATIONS, SONAME, BUILD_ID, DEMANGLE, NO_DEMANGLE ->
                true;
            case OUTPUT_SOURCE_MAP, SOURCE_MAP_URL, REPRODUCE -> true;
            case BITCODE_LEVEL, LLVM_FLAG, FATAL_WARNINGS, NO_FATAL_WARNINGS, ERROR_LIMIT, VERSION_FIRST -> true;
            case IGNORED, IGNORED_WITH_VALUE, IGNORED_WITH_OPTIONAL_VALUE, IGNORED_PREFIX -> true;
            default -> false;
        };
    }

    /** Whether it asks for something that only a finished module has. */
    boolean conflictsWithRelocatable() {
        return switch (this) {
            case EMIT, SAVE_TEMPS, ENTRY, GC_SECTIONS, UNDEFINED, COMPRESS_RELOCATIONS, PLUGIN -> true;
            case SHARED, PIE, SHARED_MEMORY, GLOBAL_BASE, EXPORT_TABLE, GROWABLE_TABLE -> true;
            case MAP, PRINT_MAP, OUTPUT_SOURCE_MAP, SOURCE_MAP_URL -> true;
            default -> false;
        };
    }

    /** Whether it settles what a dynamic loader would, or needs symbols after layout, which a dynamic link does first. */
    boolean conflictsWithMovable() {
        return switch (this) {
            case GLOBAL_BASE, TABLE_BASE, EXPORT_TABLE, EMIT_RELOCATIONS -> true;
            default -> false;
        };
    }

    /** Whether it would change or lose the symbols and sites that {@code --emit-relocs} lists. */
    boolean conflictsWithKeptRelocations() {
        return this == EMIT || this == SAVE_TEMPS || this == COMPRESS_RELOCATIONS || this == PLUGIN;
    }

    static String withDashes(String name) {
        return (name.length() == 1 ? "-" : "--") + name;
    }

    /** A line for each option that has an effect. */
    static String helpText() {
        StringBuilder text = new StringBuilder();
        for (Option option : values()) {
            if (option.hasEffect()) {
                String usage = "  " + option.usage();
                text.append(usage).repeat(' ', Math.max(2, HELP_COLUMN - usage.length()));
                text.append(option.help).append('\n');
            }
        }
        return text.toString();
    }

    private String usage() {
        StringJoiner usage = new StringJoiner(", ");
        for (String name : names()) {
            usage.add(withDashes(name));
        }
        String separator = syntax != Syntax.VALUE ? "" : names().getLast().length() == 1 ? " " : "=";
        return usage + separator + label;
    }
}
