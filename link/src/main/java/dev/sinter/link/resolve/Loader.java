package dev.sinter.link.resolve;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Promises;
import dev.sinter.link.input.InputFile;
import dev.sinter.link.input.Member;
import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SharedLibrary;
import dev.sinter.link.input.StubLibrary;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.LinkOptions.Loading;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.MemoryType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Brings object files into the link and binds their symbols. An archive only offers its definitions; a member joins
 * when a reference that is not weak meets its offer, whichever of the two came first.
 */
final class Loader implements AutoCloseable {
    /** A file whose symbols are bound up to {@code next}. */
    private static final class Cursor {
        final Unit unit;
        int next;

        Cursor(Unit unit) {
            this.unit = unit;
        }
    }

    final SymbolTable symbols = new SymbolTable();
    final List<Unit> units = new ArrayList<>();
    final List<Resolution.Extraction> extractions = new ArrayList<>();

    final List<StubLibrary> stubs = new ArrayList<>();
    final List<String> sharedLibraries = new ArrayList<>();

    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final List<InputFile> openFiles = new ArrayList<>();
    private final Set<Member> loaded = new HashSet<>();
    private final Set<String> comdats = new HashSet<>();
    private final Deque<Cursor> unfinished = new ArrayDeque<>();
    private final Map<Symbol, StringBuilder> duplicates = new LinkedHashMap<>();

    Loader(LinkOptions options, Diagnostics diagnostics) {
        this.options = options;
        this.diagnostics = diagnostics;
    }

    void load(LinkOptions.Input input) {
        InputFile file = InputFile.open(input, options.inputs().libraryPath());
        openFiles.add(file);
        StubLibrary stub = file.stubLibrary();
        if (stub != null) {
            stubs.add(stub);
        } else if (input.mayBeShared() && file.isSharedLibrary()) {
            addSharedLibrary(file.sharedLibrary());
        } else if (input.loading() == Loading.ALWAYS || (input.loading() == Loading.USUAL && !file.isArchive())) {
            for (Member member : file.objects(diagnostics)) {
                if (file.isArchive()) {
                    extractions.add(new Resolution.Extraction("--whole-archive", member.name(), ""));
                }
                begin(member, false);
                finish();
            }
        } else {
            for (InputFile.Definition definition : file.definitions(diagnostics)) {
                offer(symbols.global(definition.symbol()), definition.member());
            }
        }
        if (!file.isArchive()) {
            openFiles.removeLast().close();
        }
    }

    @Override
    public void close() {
        for (InputFile file : openFiles) {
            file.close();
        }
    }

    /** The symbol of this name, after loading the member that offers it, if one does. */
    Symbol demand(String name, String flag) {
        Symbol symbol = symbols.global(name);
        extract(symbol, flag);
        finish();
        return symbol;
    }

    /** Takes note that newly translated code uses an entry of its file, which translation may just have added. */
    void use(Unit unit, int index) {
        if (index >= unit.symbols.length) {
            unit.grow();
            bind(unit, index);
        } else if (unit.file().calls(index) && !unit.symbols[index].isDefined()) {
            refer(unit.symbols[index], unit, unit.file().symbols().get(index), true);
        }
        finish();
    }

    void reportDuplicates() {
        for (Map.Entry<Symbol, StringBuilder> entry : duplicates.entrySet()) {
            diagnostics.report(
                    options.symbols().duplicates(),
                    "duplicate symbol: " + diagnostics.display(entry.getKey().name()) + entry.getValue(),
                    "keep one definition, and make the others extern, static or inline");
        }
    }

    /** What it exports is left to the dynamic loader, and loads no more members. An object may still define it. */
    private void addSharedLibrary(SharedLibrary library) {
        sharedLibraries.add(String.valueOf(UserFiles.path(library.name()).getFileName()));
        for (String name : library.symbols().keySet()) {
            Symbol symbol = symbols.global(name);
            if (symbol.library == null) {
                symbol.library = library;
            }
        }
    }

    private void offer(Symbol symbol, Member member) {
        if (symbol.offer == null && symbol.definition == null) {
            symbol.offer = member;
            if (isTraced(symbol)) {
                diagnostics.printLine(member.name() + ": lazy definition of " + symbol.name());
            }
            if (symbol.strongReferrer != null) {
                extract(symbol, symbol.strongReferrer.name());
                finish();
            }
        }
    }

    private void extract(Symbol symbol, String referrer) {
        Member member = symbol.offer;
        if (!symbol.isDefined() && symbol.library == null && member != null && !loaded.contains(member)) {
            extractions.add(new Resolution.Extraction(referrer, member.name(), symbol.name()));
            begin(member, true);
        }
    }

    private void begin(Member member, boolean isExtracted) {
        Unit unit = new Unit(loaded.size(), member.object(), isExtracted);
        loaded.add(member);
        checkTarget(unit.file());
        if (options.reports().tracesFiles()) {
            diagnostics.printLine(unit.name());
        }
        for (ObjectFile.Comdat comdat : unit.file().comdats()) {
            if (!comdats.add(comdat.name())) {
                for (Piece piece : comdat.pieces()) {
                    unit.discarded[piece.id()] = true;
                }
            }
        }
        unfinished.push(new Cursor(unit));
    }

    private void checkTarget(ObjectFile file) {
        MemoryType memory = file.memory();
        if (memory != null && memory.limits().is64() != options.memory().is64()) {
            String its = memory.limits().is64() ? "wasm64" : "wasm32";
            String ours = memory.limits().is64() ? "wasm32" : "wasm64";
            throw new InputException(
                    file.name() + " is a " + its + " object file, but the link is for " + ours,
                    "pass -m " + its + ", or rebuild it with --target=" + ours);
        }
    }

    /** Goes depth first, so a member precedes the file that needed it, as in wasm-ld: that orders the constructors. */
    private void finish() {
        while (!unfinished.isEmpty()) {
            Cursor cursor = unfinished.element();
            if (cursor.next < cursor.unit.symbols.length) {
                bind(cursor.unit, cursor.next++);
            } else {
                units.add(unfinished.pop().unit);
            }
        }
    }

    private void bind(Unit unit, int index) {
        ObjectSymbol entry = unit.file().symbols().get(index);
        Symbol symbol = entry.isLocal() ? symbols.local(entry.name()) : symbols.global(entry.name());
        unit.symbols[index] = symbol;
        symbol.isKept |= entry.isKept();
        boolean defines = entry.isDefined() && (entry.isLocal() || !unit.isDiscarded(entry.piece()));
        if (!entry.isLocal() && isTraced(symbol)) {
            diagnostics.printLine(unit.name() + (defines ? ": definition of " : ": reference to ") + symbol.name());
        }
        if (defines) {
            define(symbol, unit, entry);
        } else {
            refer(symbol, unit, entry, unit.file().calls(index));
        }
    }

    private void define(Symbol symbol, Unit unit, ObjectSymbol entry) {
        ObjectSymbol earlier = symbol.definition;
        if (earlier == null || (earlier.isWeak() && !entry.isWeak())) {
            symbol.definition = entry;
            symbol.builtin = null;
            symbol.type = entry.type();
            symbol.unit = unit;
        } else if (!entry.isWeak()) {
            duplicates
                    .computeIfAbsent(symbol, first -> new StringBuilder("\n  defined in " + first.origin()))
                    .append("\n  defined in ")
                    .append(unit.name());
        }
    }

    private void refer(Symbol symbol, Unit unit, ObjectSymbol entry, boolean isCall) {
        if (!symbol.isDefined()) {
            if (!symbol.isReferenced || (isCall && !symbol.isCalled)) {
                symbol.type = entry.type();
                symbol.unit = unit;
                symbol.promises =
                        entry.piece() == null ? Promises.NONE : entry.piece().promises();
            }
            mergeImportName(symbol, unit, entry);
        }
        symbol.isReferenced = true;
        symbol.isCalled |= isCall;
        // A definition that lost its comdat must not end up null. But the winner may not be bound yet, so if it is weak
        // it loads no member.
        if (symbol.strongReferrer == null && (!entry.isWeak() || entry.isDefined())) {
            symbol.strongReferrer = unit;
        }
        if (!entry.isWeak()) {
            extract(symbol, unit.name());
        }
    }

    private void mergeImportName(Symbol symbol, Unit unit, ObjectSymbol entry) {
        ImportName name = entry.importName();
        if (name == null || (!entry.isExplicitImport() && name.module().equals("env"))) {
            return;
        }
        ImportName earlier = symbol.importName;
        boolean fieldsConflict = earlier != null
                && symbol.isExplicitImport
                && entry.isExplicitImport()
                && !earlier.field().equals(name.field());
        if (earlier != null && (fieldsConflict || !earlier.module().equals(name.module()))) {
            diagnostics.error(
                    "import name mismatch: " + diagnostics.display(symbol.name())
                            + "\n  imported as " + earlier.module() + "." + earlier.field() + " in " + symbol.origin()
                            + "\n  imported as " + name.module() + "." + name.field() + " in " + unit.name(),
                    "give every declaration the same import_module and import_name");
        } else if (!symbol.isExplicitImport) {
            symbol.importName = name;
            symbol.isExplicitImport = entry.isExplicitImport();
        }
    }

    private boolean isTraced(Symbol symbol) {
        return options.reports().tracedSymbols().contains(symbol.name());
    }
}
