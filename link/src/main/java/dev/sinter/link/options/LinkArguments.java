package dev.sinter.link.options;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.PluginChoices;
import dev.sinter.link.options.CommandLine.Argument;
import dev.sinter.link.options.LinkOptions.Action;
import dev.sinter.link.options.LinkOptions.Dynamic.Form;
import dev.sinter.link.options.LinkOptions.Input;
import dev.sinter.link.options.LinkOptions.Loading;
import dev.sinter.link.options.LinkOptions.Severity;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.MemoryType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives wasm-ld's command line its meaning. */
public final class LinkArguments {
    private static final String STACK_SIZE = "stack-size=";
    private static final String MULTIPLE_DEFINITIONS = "muldefs";
    private static final int STACK_ALIGNMENT = 16;

    private final CommandLine line;

    /** The flag that asks for a module that a dynamic loader places, if there is one. */
    private final @Nullable Option movableFlag;

    private LinkArguments(CommandLine line) {
        this.line = line;
        movableFlag = line.has(Option.SHARED)
                ? Option.SHARED
                : line.choice(Option.PIE, Option.NO_PIE, false) ? Option.PIE : null;
    }

    public static LinkOptions parse(String... words) {
        return parse(List.of(words));
    }

    public static LinkOptions parse(List<String> words) {
        return new LinkArguments(new CommandLine(ResponseFiles.expand(words))).options();
    }

    public static String help() {
        return "Usage: sinter link [OPTION | FILE | @FILE]...\n"
                + "Links WebAssembly object files and archives, with wasm-ld's arguments.\n\n"
                + Option.helpText();
    }

    /** The flags that have an effect. */
    public static List<String> flags() {
        return Stream.of(Option.values())
                .filter(Option::hasEffect)
                .flatMap(option -> option.names().stream())
                .map(Option::withDashes)
                .toList();
    }

    private LinkOptions options() {
        for (Argument argument : line.arguments()) {
            check(argument);
            if (argument.option().conflictsWithRelocatable()) {
                refuseBoth(Option.RELOCATABLE, argument.option());
            }
            if (argument.option().conflictsWithKeptRelocations()) {
                refuseBoth(Option.EMIT_RELOCATIONS, argument.option());
            }
            if (movableFlag != null && argument.option().conflictsWithMovable()) {
                refuseBoth(movableFlag, argument.option());
            }
        }
        LinkOptions.Inputs inputs = inputs();
        LinkOptions.Optimisation optimisation = optimisation();
        return new LinkOptions(
                action(!inputs.files().isEmpty()),
                inputs,
                symbols(),
                memory(),
                table(),
                features(),
                output(optimisation),
                reports(),
                optimisation,
                steps(),
                bitcode(),
                dynamic());
    }

    private Action action(boolean hasInputs) {
        if (line.has(Option.HELP)) {
            return Action.PRINT_HELP;
        }
        if (line.has(Option.VERSION) || (line.has(Option.VERSION_FIRST) && !hasInputs)) {
            return Action.PRINT_VERSION;
        }
        if (!hasInputs) {
            throw new InputException("no input files", "name the object files and archives to link, or see --help");
        }
        return line.has(Option.VERSION_FIRST) ? Action.PRINT_VERSION_AND_LINK : Action.LINK;
    }

    /** Refuses what is not supported, and the values that an option does not take. */
    private static void check(Argument argument) {
        String value = argument.value();
        switch (argument.option()) {
            case UNSUPPORTED, UNSUPPORTED_WITH_VALUE, UNSUPPORTED_WITH_OPTIONAL_VALUE ->
                throw unsupported(argument.name());
            case PAGE_SIZE -> supportOnly(argument, argument.number() == MemoryType.PAGE_SIZE);
            case UNRESOLVED_SYMBOLS -> expectOneOf(argument, "report-all", "ignore-all", "import-dynamic");
            case EMIT -> expectOneOf(argument, "wasm", "program");
            case MACHINE -> expectOneOf(argument, "wasm32", "wasm64");
            case RSP_QUOTING -> expectOneOf(argument, "posix", "windows");
            case LEVEL, BITCODE_LEVEL -> expectOneOf(argument, LinkOptions.Optimisation.LEVELS.toArray(new String[0]));
            case THREADS -> expectInRange(argument, LinkOptions.Optimisation.MAX_THREADS);
            case TABLE_BASE -> expectInRange(argument, LinkOptions.Table.MAX_SIZE);
            case INITIAL_HEAP, INITIAL_MEMORY, MAX_MEMORY -> expectMultiple(argument, MemoryType.PAGE_SIZE);
            case OUTPUT, MAP, WHY_EXTRACT, OUTPUT_SOURCE_MAP, REPRODUCE -> {
                if (value.isEmpty()) {
                    throw argument.invalid("the name of a file");
                }
            }
            default -> {}
        }
    }

    private static InputException unsupported(String flag) {
        return new InputException(flag + " is not supported", "drop it, or use wasm-ld");
    }

    private static void supportOnly(Argument argument, boolean isSupported) {
        if (!isSupported) {
            throw unsupported(argument.name() + (argument.value().isEmpty() ? "" : "=" + argument.value()));
        }
    }

    private static void expectOneOf(Argument argument, String... values) {
        if (!List.of(values).contains(argument.value())) {
            throw argument.invalid("one of " + String.join(", ", values));
        }
    }

    private static void expectInRange(Argument argument, int largest) {
        if (argument.number() < 1 || argument.number() > largest) {
            throw argument.invalid("a number from 1 to " + largest);
        }
    }

    private static void expectMultiple(Argument argument, int unit) {
        if (argument.number() % unit != 0) {
            throw argument.invalid("a multiple of " + unit + " bytes");
        }
    }

    private void refuseBoth(Option one, Option other) {
        Argument first = line.last(one);
        Argument second = line.last(other);
        if (first != null && second != null) {
            throw new InputException(first.name() + " and " + second.name() + " conflict", "drop one of them");
        }
    }

    private LinkOptions.Inputs inputs() {
        List<Input> files = new ArrayList<>();
        List<Path> libraryPath = new ArrayList<>();
        boolean wholeArchive = false;
        boolean inLibrary = false;
        boolean mayBeShared = movableFlag != null;
        for (Argument argument : line.arguments()) {
            Option option = argument.option();
            switch (option) {
                case FILE, LIBRARY -> {
                    Loading loading = wholeArchive ? Loading.ALWAYS : inLibrary ? Loading.WHEN_NEEDED : Loading.USUAL;
                    files.add(new Input(argument.value(), option == Option.LIBRARY, mayBeShared, loading, null));
                }
                case LIBRARY_PATH -> libraryPath.add(UserFiles.path(argument.value()));
                case DYNAMIC, STATIC -> mayBeShared = option == Option.DYNAMIC && !line.has(Option.RELOCATABLE);
                case WHOLE_ARCHIVE, NO_WHOLE_ARCHIVE -> wholeArchive = option == Option.WHOLE_ARCHIVE;
                case START_LIB, END_LIB -> {
                    if (inLibrary == (option == Option.START_LIB)) {
                        throw new InputException(
                                "stray " + argument.name(), "--start-lib and --end-lib come in pairs that do not nest");
                    }
                    inLibrary = !inLibrary;
                }
                default -> {}
            }
        }
        return new LinkOptions.Inputs(files, libraryPath);
    }

    private LinkOptions.Symbols symbols() {
        Set<String> mayStayUndefined = new HashSet<>();
        for (String file : line.values(Option.ALLOW_UNDEFINED_FILE)) {
            mayStayUndefined.addAll(UserFiles.lines(UserFiles.path(file)));
        }
        boolean allowsUndefined = line.has(Option.ALLOW_UNDEFINED);
        boolean ignoresUndefined = allowsUndefined || "ignore-all".equals(line.value(Option.UNRESOLVED_SYMBOLS));
        boolean warnsOfUndefined = line.choice(Option.WARN_UNRESOLVED, Option.ERROR_UNRESOLVED, false);
        boolean ignoresDuplicates = line.choice(
                Option.ALLOW_MULTIPLE,
                Option.NO_ALLOW_MULTIPLE,
                line.values(Option.KEYWORD).contains(MULTIPLE_DEFINITIONS));
        Severity usual = line.has(Option.NOINHIBIT_EXEC) ? Severity.WARNING : Severity.ERROR;
        return new LinkOptions.Symbols(
                entry(),
                new LinkOptions.Exports(
                        line.values(Option.EXPORT),
                        line.values(Option.EXPORT_IF_DEFINED),
                        line.choice(Option.EXPORT_DYNAMIC, Option.NO_EXPORT_DYNAMIC, line.has(Option.SHARED)),
                        line.has(Option.EXPORT_ALL)),
                line.values(Option.UNDEFINED),
                line.values(Option.WRAP),
                mayStayUndefined,
                allowsUndefined || line.has(Option.IMPORT_UNDEFINED),
                ignoresUndefined ? Severity.IGNORE : warnsOfUndefined ? Severity.WARNING : usual,
                ignoresDuplicates ? Severity.IGNORE : usual,
                line.choice(Option.GC_SECTIONS, Option.NO_GC_SECTIONS, true));
    }

    private @Nullable String entry() {
        Argument entry = line.lastOf(Option.ENTRY, Option.NO_ENTRY);
        if (entry == null) {
            return line.has(Option.RELOCATABLE) || line.has(Option.SHARED) ? null : "_start";
        }
        return entry.value().isEmpty() ? null : entry.value();
    }

    private LinkOptions.@Nullable Dynamic dynamic() {
        boolean importsAll = "import-dynamic".equals(line.value(Option.UNRESOLVED_SYMBOLS));
        if (movableFlag == null) {
            // As in wasm-ld, that flag overrides the policy.
            importsAll &= !line.has(Option.ALLOW_UNDEFINED);
            if (line.has(Option.RELOCATABLE) || !(importsAll || line.has(Option.DYNAMIC))) {
                return null;
            }
        }
        refuseBoth(Option.SHARED, Option.PIE);
        refuseBoth(Option.SHARED, Option.EXPORT_MEMORY);
        return new LinkOptions.Dynamic(
                movableFlag == null
                        ? Form.FIXED_EXECUTABLE
                        : movableFlag == Option.PIE ? Form.MOVABLE_EXECUTABLE : Form.LIBRARY,
                line.has(Option.SYMBOLIC),
                importsAll,
                !line.has(Option.NO_SIGNATURE_CHECK),
                line.values(Option.RUNTIME_PATH));
    }

    private LinkOptions.Memory memory() {
        refuseBoth(Option.MAX_MEMORY, Option.NO_GROWABLE_MEMORY);
        ImportName importName = memoryImport();
        String exportName = line.value(Option.EXPORT_MEMORY);
        if (exportName == null ? importName == null : exportName.isEmpty()) {
            exportName = "memory";
        }
        return new LinkOptions.Memory(
                "wasm64".equals(line.value(Option.MACHINE)),
                line.has(Option.SHARED_MEMORY),
                importName,
                exportName,
                line.choice(Option.STACK_FIRST, Option.NO_STACK_FIRST, !line.has(Option.GLOBAL_BASE)),
                stackSize(),
                line.number(Option.GLOBAL_BASE, 0),
                line.number(Option.INITIAL_HEAP, 0),
                line.number(Option.INITIAL_MEMORY, 0),
                line.number(Option.MAX_MEMORY, 0),
                !line.has(Option.NO_GROWABLE_MEMORY),
                line.choice(Option.MERGE_DATA, Option.NO_MERGE_DATA, true));
    }

    private @Nullable ImportName memoryImport() {
        String names = line.value(Option.IMPORT_MEMORY);
        if (names == null) {
            return line.has(Option.SHARED) ? new ImportName("env", "memory") : null;
        }
        int comma = names.indexOf(',');
        return comma < 0
                ? new ImportName("env", names.isEmpty() ? "memory" : names)
                : new ImportName(names.substring(0, comma), names.substring(comma + 1));
    }

    private long stackSize() {
        long size = MemoryType.PAGE_SIZE;
        for (String keyword : line.values(Option.KEYWORD)) {
            if (keyword.startsWith(STACK_SIZE)) {
                Argument argument =
                        new Argument(Option.KEYWORD, "-z stack-size", keyword.substring(STACK_SIZE.length()));
                expectMultiple(argument, STACK_ALIGNMENT);
                size = argument.number();
            }
        }
        return size;
    }

    private LinkOptions.Table table() {
        refuseBoth(Option.IMPORT_TABLE, Option.EXPORT_TABLE);
        int base = (int) line.number(Option.TABLE_BASE, movableFlag == null ? 1 : 0);
        return new LinkOptions.Table(
                line.has(Option.IMPORT_TABLE) || movableFlag != null,
                line.has(Option.EXPORT_TABLE),
                line.has(Option.GROWABLE_TABLE),
                base);
    }

    private LinkOptions.Features features() {
        return new LinkOptions.Features(
                line.has(Option.FEATURES) ? line.items(Option.FEATURES) : null,
                line.items(Option.EXTRA_FEATURES),
                line.choice(Option.CHECK_FEATURES, Option.NO_CHECK_FEATURES, true));
    }

    private LinkOptions.Output output(LinkOptions.Optimisation optimisation) {
        String name = line.value(Option.OUTPUT);
        Path path = name == null ? LinkOptions.Output.DEFAULT_PATH : UserFiles.path(name);
        String map = line.value(Option.OUTPUT_SOURCE_MAP);
        Set<String> kept = Set.copyOf(line.values(Option.KEEP_SECTION));
        return new LinkOptions.Output(
                path,
                line.value(Option.SONAME),
                Stripping.of(line.has(Option.STRIP_ALL), line.has(Option.STRIP_DEBUG), kept),
                optimisation.isEnabled() || line.has(Option.COMPRESS_RELOCATIONS),
                !"0".equals(line.value(Option.LEVEL)),
                new SourceMaps(null, map == null ? null : UserFiles.path(map), line.value(Option.SOURCE_MAP_URL)),
                BuildId.of(line.last(Option.BUILD_ID)),
                product());
    }

    private LinkOptions.Product product() {
        if (line.has(Option.RELOCATABLE)) {
            return LinkOptions.Product.OBJECT;
        }
        return line.has(Option.EMIT_RELOCATIONS)
                ? LinkOptions.Product.MODULE_WITH_RELOCATIONS
                : LinkOptions.Product.MODULE;
    }

    private LinkOptions.Reports reports() {
        return new LinkOptions.Reports(
                reportFile(line.lastOf(Option.MAP, Option.PRINT_MAP)),
                reportFile(line.last(Option.WHY_EXTRACT)),
                line.has(Option.TRACE),
                Set.copyOf(line.values(Option.TRACE_SYMBOL)),
                line.choice(Option.PRINT_GC_SECTIONS, Option.NO_PRINT_GC_SECTIONS, false),
                line.choice(Option.DEMANGLE, Option.NO_DEMANGLE, true),
                line.choice(Option.FATAL_WARNINGS, Option.NO_FATAL_WARNINGS, false),
                line.number(Option.ERROR_LIMIT, 0),
                unknownKeywords(),
                Reproduction.of(line));
    }

    private List<String> unknownKeywords() {
        List<String> unknown = new ArrayList<>();
        for (String keyword : line.values(Option.KEYWORD)) {
            if (!keyword.startsWith(STACK_SIZE) && !keyword.equals(MULTIPLE_DEFINITIONS)) {
                unknown.add(keyword);
            }
        }
        return unknown;
    }

    private static @Nullable Path reportFile(@Nullable Argument argument) {
        if (argument == null) {
            return null;
        }
        return argument.value().isEmpty() ? LinkOptions.Reports.STANDARD_OUTPUT : UserFiles.path(argument.value());
    }

    private LinkOptions.Optimisation optimisation() {
        List<Path> rules = new ArrayList<>();
        for (String name : line.values(Option.RULES)) {
            rules.add(UserFiles.path(name));
        }
        return new LinkOptions.Optimisation(
                Objects.requireNonNullElse(line.value(Option.LEVEL), "0").charAt(0),
                line.has(Option.LEVEL),
                (int) line.number(Option.THREADS, 0),
                rules,
                line.has(Option.TIME_PASSES),
                line.items(Option.PRINT_AFTER),
                line.items(Option.SKIP_PASS),
                line.has(Option.VERIFY_IR),
                line.has(Option.STATISTICS),
                new PluginChoices(
                        line.items(Option.PLUGIN),
                        line.items(Option.NO_PLUGIN),
                        line.values(Option.PLUGIN_OPTION),
                        !line.has(Option.NO_AUTO_PLUGINS) && !line.has(Option.EMIT_RELOCATIONS)),
                line.values(Option.PLUGIN_PATH));
    }

    private LinkOptions.Bitcode bitcode() {
        boolean scriptedExceptions = false;
        boolean scriptedJumps = false;
        Boolean legacy = null;
        Boolean jumps = null;
        for (String flag : line.values(Option.LLVM_FLAG)) {
            String[] parts = flag.replaceFirst("^--?", "").split("=", 2);
            boolean isOn = parts.length == 1 || parts[1].equals("1") || parts[1].equalsIgnoreCase("true");
            switch (parts[0]) {
                case "enable-emscripten-cxx-exceptions" -> scriptedExceptions = isOn;
                case "enable-emscripten-sjlj" -> scriptedJumps = isOn;
                case "wasm-use-legacy-eh" -> legacy = isOn;
                case "wasm-enable-exnref" -> legacy = !isOn;
                case "wasm-enable-sjlj" -> jumps = isOn;
                default -> {}
            }
        }
        return new LinkOptions.Bitcode(
                Objects.requireNonNullElse(line.value(Option.BITCODE_LEVEL), "2")
                        .charAt(0),
                scriptedExceptions,
                scriptedJumps,
                legacy,
                jumps);
    }

    private LinkOptions.Steps steps() {
        boolean savesProgram = "program".equals(line.value(Option.EMIT));
        Argument map = line.lastOf(Option.MAP, Option.PRINT_MAP);
        map = map != null ? map : line.lastOf(Option.OUTPUT_SOURCE_MAP, Option.SOURCE_MAP_URL);
        if (savesProgram && map != null) {
            throw new InputException(
                    "a saved program has no addresses for " + map.name() + " to show",
                    "give that flag to the link that finishes it");
        }
        String mergingFlag = null;
        for (Argument argument : line.arguments()) {
            if (mergingFlag == null && !argument.option().appliesAfterMerging()) {
                mergingFlag = argument.name();
            }
        }
        if (savesProgram && BuildId.of(line.last(Option.BUILD_ID)) != null) {
            throw new InputException("a saved program has no build id", "give --build-id to the link that finishes it");
        }
        return new LinkOptions.Steps(savesProgram, line.has(Option.SAVE_TEMPS), mergingFlag);
    }
}
