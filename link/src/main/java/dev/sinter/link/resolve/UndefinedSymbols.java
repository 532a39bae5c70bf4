package dev.sinter.link.resolve;

import dev.sinter.link.input.InputFile;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Liveness.Place;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes each live symbol that nothing defines an import or a null address, and reports those that may be neither. */
final class UndefinedSymbols {
    private static final int MOST_REFERRERS_SHOWN = 5;
    private static final String SETJMP_HINT =
            "link the run-time library for setjmp and longjmp, such as wasi-libc's -lsetjmp";

    private final Resolution resolution;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final Map<String, String> hints = new HashMap<>();

    UndefinedSymbols(Resolution resolution, LinkOptions options, Diagnostics diagnostics) {
        this.resolution = resolution;
        this.options = options;
        this.diagnostics = diagnostics;
    }

    void settle(Map<Symbol, List<Place>> uses) {
        Map<String, Symbol> missing = new LinkedHashMap<>();
        for (Symbol symbol : resolution.symbols().globals()) {
            if (symbol.isLive && !symbol.isDefined() && !settle(symbol, uses.containsKey(symbol))) {
                missing.put(symbol.name(), symbol);
            }
        }
        if (missing.isEmpty() || options.symbols().undefined() == LinkOptions.Severity.IGNORE) {
            return;
        }
        findNearMisses(missing);
        searchLibraryPath(missing.keySet());
        for (Symbol symbol : missing.values()) {
            diagnostics.report(
                    options.symbols().undefined(),
                    "undefined symbol: " + diagnostics.display(symbol.name())
                            + referrers(uses.getOrDefault(symbol, List.of())),
                    hints.getOrDefault(symbol.name(), generalHint(symbol)));
        }
    }

    /** Returns whether the symbol is allowed to be undefined. */
    private boolean settle(Symbol symbol, boolean isUsed) {
        Kind kind = symbol.type.kind();
        boolean canBeNull = kind == Kind.FUNCTION || kind == Kind.DATA;
        symbol.isLeftToLoader = isLeftToLoader(symbol);
        if (symbol.isLeftToLoader && (importsAll() || symbol.isOptional())) {
            symbol.isSupplied = true;
        } else if (canBeNull && symbol.isOptional()) {
            return true;
        }
        boolean isAllowed = symbol.isSupplied
                || symbol.library != null
                || options.symbols().mayStayUndefined().contains(symbol.name())
                || (kind != Kind.DATA
                        && (symbol.isExplicitImport || options.symbols().importsUndefined()));
        // A dynamic loader supplies addresses apart from functions.
        boolean isOnlyAddress = kind == Kind.DATA
                || (symbol.isLeftToLoader && kind == Kind.FUNCTION && !symbol.isCalled && symbol.library == null);
        symbol.isImported = !isOnlyAddress && (isAllowed || (isUsed && !canBeNull));
        return isAllowed || !isUsed;
    }

    /** At fixed addresses, wasm-ld makes a weak function null unless a shared library has it, whatever the flags. */
    private boolean isLeftToLoader(Symbol symbol) {
        boolean isWeakFunction = symbol.isOptional() && symbol.type.kind() == Kind.FUNCTION;
        return options.isMovable() || symbol.library != null || (importsAll() && !isWeakFunction);
    }

    private boolean importsAll() {
        return options.dynamic() != null && options.dynamic().importsAll();
    }

    private String referrers(List<Place> places) {
        Set<Place> distinct = new LinkedHashSet<>(places);
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (Place place : distinct) {
            if (shown++ == MOST_REFERRERS_SHOWN) {
                return text + "\n  and " + (distinct.size() - MOST_REFERRERS_SHOWN) + " more";
            }
            text.append("\n  referenced by ").append(diagnostics.display(nameOf(place)));
            text.append(" in ").append(place.unit().name());
        }
        return text.toString();
    }

    /** A segment is better known by the variable in it. */
    private static String nameOf(Place place) {
        if (place.piece().kind() == Kind.DATA) {
            for (ObjectSymbol symbol : place.unit().file().symbols()) {
                if (place.piece().equals(symbol.piece())) {
                    return symbol.name();
                }
            }
        }
        return place.piece().name();
    }

    private static String generalHint(Symbol symbol) {
        String link = "link the object file or library that defines it";
        return switch (symbol.name()) {
            case "setjmp", "_setjmp", "longjmp", "_longjmp" ->
                "compile with -mllvm -wasm-enable-sjlj, and " + SETJMP_HINT;
            case "__wasm_setjmp", "__wasm_setjmp_test", "__wasm_longjmp" -> SETJMP_HINT;
            case "_Unwind_CallPersonality", "__wasm_lpad_context" ->
                "link a libunwind and a libc++abi that were built with -fwasm-exceptions";
            default ->
                symbol.type.kind() == Kind.DATA ? link : link + ", or import it from the host with --import-undefined";
        };
    }

    /** Looks for definitions that are static, or that differ only in having C or C++ linkage. */
    private void findNearMisses(Map<String, Symbol> missing) {
        Map<String, String> byPlainName = new HashMap<>();
        for (String name : missing.keySet()) {
            byPlainName.put(plainName(name), name);
        }
        for (Unit unit : resolution.units()) {
            for (ObjectSymbol entry : unit.file().symbols()) {
                String plain = plainName(entry.name());
                String wanted = byPlainName.get(plain);
                if (wanted == null || !entry.isDefined()) {
                    continue;
                }
                if (entry.isLocal()) {
                    hints.putIfAbsent(wanted, unit.name() + " defines it, but as static");
                } else if (plain.equals(wanted) != plain.equals(entry.name())) {
                    hints.put(
                            wanted,
                            unit.name() + " defines " + diagnostics.display(entry.name())
                                    + "; declare it extern \"C\" in the C++ source");
                }
            }
        }
    }

    /** The identifier in the mangled name of a C++ function outside any namespace; any other name as it is. */
    private static String plainName(String symbol) {
        int start = 2;
        int length = 0;
        while (symbol.startsWith("_Z")
                && length < symbol.length()
                && start < symbol.length()
                && Character.isDigit(symbol.charAt(start))) {
            length = 10 * length + Character.digit(symbol.charAt(start++), 10);
        }
        return length > 0 && start + length <= symbol.length() ? symbol.substring(start, start + length) : symbol;
    }

    private void searchLibraryPath(Set<String> missing) {
        for (Path directory : options.inputs().libraryPath().reversed()) {
            for (Path archive : librariesIn(directory).reversed()) {
                String file = archive.getFileName().toString();
                String flag = "-l" + file.substring("lib".length(), file.length() - ".a".length());
                for (InputFile.Definition definition : definitionsIn(archive)) {
                    if (missing.contains(definition.symbol())) {
                        hints.put(definition.symbol(), file + " in " + directory + " defines it; add " + flag);
                    }
                }
            }
        }
    }

    /** The search only serves a hint, so a directory that cannot be read holds nothing. */
    private static List<Path> librariesIn(Path directory) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "lib*.a")) {
            List<Path> libraries = new ArrayList<>();
            files.forEach(libraries::add);
            Collections.sort(libraries);
            return libraries;
        } catch (IOException | DirectoryIteratorException unreadable) {
            return List.of();
        }
    }

    private static List<InputFile.Definition> definitionsIn(Path archive) {
        try (InputFile file = InputFile.open(archive)) {
            return file.indexedDefinitions();
        } catch (InputException unreadable) {
            return List.of();
        }
    }
}
