package dev.sinter.link.resolve;

import dev.sinter.link.input.StubLibrary;
import dev.sinter.link.report.Diagnostics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lets the undefined symbols that stub libraries list be imported, and loads what those depend on. */
final class StubImports {
    private record Need(StubLibrary library, Symbol importer) {}

    private final Loader loader;
    private final Diagnostics diagnostics;
    private final Map<Symbol, Need> needs = new LinkedHashMap<>();

    StubImports(Loader loader, Diagnostics diagnostics) {
        this.loader = loader;
        this.diagnostics = diagnostics;
    }

    /** Returns the further symbols to export. A member that is loaded for one may use more of the stubs. */
    List<Symbol> demandDependencies() {
        List<Symbol> demanded = new ArrayList<>();
        for (int known = -1; known < loader.units.size() && !loader.stubs.isEmpty(); ) {
            known = loader.units.size();
            for (Symbol symbol : List.copyOf(loader.symbols.globals())) {
                for (StubLibrary library : loader.stubs) {
                    offer(library, symbol, demanded);
                }
            }
        }
        return demanded;
    }

    /** The first library to list a symbol, by its own name or by that of its import, decides. */
    private void offer(StubLibrary library, Symbol symbol, List<Symbol> demanded) {
        List<String> names = library.dependencies()
                .getOrDefault(
                        symbol.name(),
                        library.dependencies().get(symbol.declaredImportName().field()));
        if (names == null || !symbol.isReferenced || symbol.isDefined() || symbol.isSupplied) {
            return;
        }
        symbol.isSupplied = true;
        for (String name : names) {
            Symbol needed = loader.demand(name, library.name());
            if (needs.putIfAbsent(needed, new Need(library, symbol)) == null) {
                demanded.add(needed);
            }
        }
    }

    void reportMissingDependencies() {
        for (Map.Entry<Symbol, Need> entry : needs.entrySet()) {
            if (!entry.getKey().isDefined()) {
                diagnostics.error(
                        "undefined symbol: "
                                + diagnostics.display(entry.getKey().name()) + "\n  needed by "
                                + diagnostics.display(
                                        entry.getValue().importer().name()) + " in "
                                + entry.getValue().library().name(),
                        "link the object file or library that defines it");
            }
        }
    }
}
