package dev.sinter.link.resolve;

import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides which object files make up the link, what each of their symbols means, and what is exported. */
public final class Resolver {
    private final LinkOptions options;
    private final LinkOptions.Symbols wishes;
    private final Diagnostics diagnostics;
    private final Loader loader;

    private Resolver(Loader loader, LinkOptions options, Diagnostics diagnostics) {
        this.options = options;
        this.wishes = options.symbols();
        this.diagnostics = diagnostics;
        this.loader = loader;
    }

    public static Resolution resolve(LinkOptions options, Additions.Chooser plugins, Diagnostics diagnostics) {
        try (Loader loader = new Loader(options, diagnostics)) {
            return new Resolver(loader, options, diagnostics).resolve(plugins);
        }
    }

    /** Binds the symbols of files that are to become one object. The linker defines none, and none is exported yet. */
    public static Resolution resolvePartly(LinkOptions options, Diagnostics diagnostics) {
        try (Loader loader = new Loader(options, diagnostics)) {
            return new Resolver(loader, options, diagnostics).resolvePartly();
        }
    }

    private Resolution resolvePartly() {
        for (LinkOptions.Input input : options.inputs().files()) {
            loader.load(input);
        }
        Map<Symbol, Symbol> redirections = demandWrappers();
        for (Unit unit : loader.units) {
            redirect(unit, redirections);
        }
        loader.reportDuplicates();
        for (Unit unit : loader.units) {
            checkTypes(unit);
        }
        return new Resolution(loader.units, loader.symbols, loader.extractions, false, null, Set.of(), List.of());
    }

    private Resolution resolve(Additions.Chooser plugins) {
        for (LinkOptions.Input input : options.inputs().files()) {
            loader.load(input);
        }
        demandAll(wishes.needed(), "--undefined");
        List<Symbol> named = demandAll(wishes.exports().required(), "--export");
        named.addAll(demandAll(wishes.exports().ifDefined(), "--export-if-defined"));
        if (wishes.entry() != null) {
            named.add(loader.demand(wishes.entry(), "--entry"));
        }
        demandWrappers();
        StubImports stubs = new StubImports(loader, diagnostics);
        named.addAll(stubs.demandDependencies());
        Set<String> languages = new TreeSet<>();
        for (Unit unit : loader.units) {
            languages.addAll(unit.file().languages());
        }
        add(plugins.choose(languages, Unit.anyIsBitcode(loader.units) ? options.forBitcode() : options));
        Symbol constructors = loader.symbols.global(Builtin.CALL_CONSTRUCTORS);
        boolean isCommand = !options.isMovable() && !constructors.isReferenced && !named.contains(constructors);
        Symbol destructors = isCommand ? demandDestructors() : null;

        // Translated bitcode may need further members, which may be bitcode too.
        Translator translator = new Translator(loader, options, diagnostics);
        Resolution resolution;
        do {
            named.addAll(stubs.demandDependencies());
            Map<Symbol, Symbol> redirections = demandWrappers();
            Builtins.define(loader.units, loader.symbols, options, diagnostics);
            for (Unit unit : loader.units) {
                redirect(unit, redirections);
            }
            markExports(named);
            boolean wrapsExports = !options.isMovable() && !constructors.isReferenced && !constructors.isExported;
            resolution = new Resolution(
                    loader.units,
                    loader.symbols,
                    loader.extractions,
                    wrapsExports,
                    destructors,
                    languages,
                    loader.sharedLibraries);
        } while (resolution.hasBitcode() && translator.translateLive(resolution));

        loader.reportDuplicates();
        for (Unit unit : loader.units) {
            checkTypes(unit);
        }
        SharedSymbols.check(loader.symbols, options.dynamic(), diagnostics);
        BitcodeSettings.refuseUnsupported(loader.units, options.bitcode(), diagnostics);
        reportMissingExports();
        stubs.reportMissingDependencies();
        return resolution;
    }

    private void add(Additions additions) {
        for (Source library : additions.libraries()) {
            loader.load(new LinkOptions.Input(library.name(), false, false, LinkOptions.Loading.WHEN_NEEDED, library));
        }
        for (Symbol symbol : demandAll(additions.symbols(), "<plugin>")) {
            symbol.isLent = symbol.isDefined();
        }
    }

    private List<Symbol> demandAll(List<String> names, String flag) {
        List<Symbol> symbols = new ArrayList<>();
        for (String name : names) {
            symbols.add(loader.demand(name, flag));
        }
        return symbols;
    }

    private @Nullable Symbol demandDestructors() {
        Symbol symbol = loader.demand(Builtin.CALL_DESTRUCTORS, "<internal>");
        if (!symbol.isDefined()) {
            return null;
        }
        if (!symbol.type.matches(SymbolType.function(FunctionType.NOTHING))) {
            diagnostics.error(
                    symbol.name() + " is a " + symbol.type.text() + " in " + symbol.origin(),
                    "it must be a function with no parameters and no results");
        }
        return symbol;
    }

    /** Loads what {@code --wrap} needs, and returns where it sends each symbol. */
    private Map<Symbol, Symbol> demandWrappers() {
        Map<Symbol, Symbol> redirections = new HashMap<>();
        // A wrapper that is loaded for one symbol may be the first to mention another.
        for (int known = -1; known < loader.units.size() && !wishes.wrapped().isEmpty(); ) {
            known = loader.units.size();
            for (String name : wishes.wrapped()) {
                Symbol original = loader.symbols.global(name);
                if (original.isReferenced || original.isDefined()) {
                    redirections.put(original, loader.demand("__wrap_" + name, "--wrap"));
                }
                Symbol real = loader.symbols.global("__real_" + name);
                if (real.isReferenced) {
                    redirections.put(real, real.strongReferrer != null ? loader.demand(name, "--wrap") : original);
                }
            }
        }
        return redirections;
    }

    private static void redirect(Unit unit, Map<Symbol, Symbol> redirections) {
        int first = unit.redirected;
        unit.redirected = unit.symbols.length;
        for (int i = first; i < unit.symbols.length && !redirections.isEmpty(); i++) {
            Symbol target = redirections.get(unit.symbols[i]);
            if (target == null) {
                continue;
            }
            ObjectSymbol entry = unit.file().symbols().get(i);
            // A file that only takes the address may not know the signature.
            SymbolType expected = unit.file().calls(i) ? entry.type() : unit.symbols[i].type;
            unit.symbols[i] = target;
            if (!target.isDefined() && (!target.isReferenced || (unit.file().calls(i) && !target.isCalled))) {
                target.type = expected;
                target.unit = unit;
            }
            target.isReferenced = true;
            target.isCalled |= unit.file().calls(i);
            if (target.strongReferrer == null && (!entry.isWeak() || entry.isDefined())) {
                target.strongReferrer = unit;
            }
        }
    }

    private void checkTypes(Unit unit) {
        for (int i = 0; i < unit.symbols.length; i++) {
            Symbol symbol = unit.symbols[i];
            SymbolType expected = unit.file().symbols().get(i).type();
            if (expected.matches(symbol.type) || differsHarmlessly(expected, symbol)) {
                continue;
            }
            boolean areFunctions = expected.kind() == Kind.FUNCTION && symbol.type.kind() == Kind.FUNCTION;
            if (areFunctions && !unit.file().calls(i)) {
                continue;
            }
            String conflict = diagnostics.display(symbol.name())
                    + "\n  declared as " + expected.text() + " in " + unit.name()
                    + (symbol.isDefined() ? "\n  defined as " : "\n  declared as ") + symbol.type.text()
                    + " in " + symbol.origin();
            if (areFunctions) {
                unit.miscalled[i] = true;
                diagnostics.report(
                        LinkOptions.Severity.WARNING,
                        "function signature mismatch: " + conflict,
                        "calls from " + unit.name() + " will trap; make the declarations agree");
            } else {
                diagnostics.error("symbol type mismatch: " + conflict, "make the declarations agree, or rename one");
            }
        }
    }

    /** Compilers disagree on whether the linker's own globals are mutable. */
    private static boolean differsHarmlessly(SymbolType expected, Symbol symbol) {
        return (symbol.builtin != null || symbol.isSupplied)
                && expected instanceof SymbolType.Global one
                && symbol.type instanceof SymbolType.Global other
                && one.type().type() == other.type().type();
    }

    private void markExports(List<Symbol> named) {
        LinkOptions.Exports exports = wishes.exports();
        for (Symbol symbol : loader.symbols.globals()) {
            ObjectSymbol definition = symbol.definition;
            if (definition != null) {
                symbol.isExported =
                        exports.all() || definition.isExported() || (exports.allVisible() && !definition.isHidden());
            } else if (symbol.builtin != null) {
                symbol.isExported = exports.all();
            }
        }
        // Shared libraries use the executable's stack.
        if (options.dynamic() != null && !options.isMovable() && exports.allVisible()) {
            loader.symbols.global(Builtin.STACK_POINTER).isExported = true;
        }
        Symbol table = loader.symbols.global(ObjectFile.FUNCTION_TABLE);
        table.isExported = options.table().exported()
                || (exports.all() && table.isReferenced && !options.table().imported());
        for (Symbol symbol : named) {
            symbol.isExported = symbol.isDefined();
        }
    }

    private void reportMissingExports() {
        String entry = wishes.entry();
        if (entry != null && !loader.symbols.global(entry).isDefined()) {
            diagnostics.error(
                    "entry symbol not defined: " + entry,
                    "link the C runtime's start file, name another entry with --entry, or pass --no-entry");
        }
        for (String name : new LinkedHashSet<>(wishes.exports().required())) {
            if (!loader.symbols.global(name).isDefined()) {
                diagnostics.report(
                        wishes.undefined(),
                        "symbol exported via --export not found: " + name,
                        "define it, and not as static; or use --export-if-defined");
            }
        }
    }
}
