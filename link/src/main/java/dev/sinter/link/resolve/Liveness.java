package dev.sinter.link.resolve;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.link.input.Bitcode;
import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Marks what the output needs: everything that relocations reach from the exports, from what is marked to be kept, and
 * from the constructors of the files in use. Custom sections keep nothing alive.
 */
public final class Liveness {
    /** A piece, with its file. */
    record Place(Unit unit, Piece piece) {}

    private final Resolution resolution;
    private final Diagnostics diagnostics;
    private final Symbol functionTable;
    private final Deque<Place> unscanned = new ArrayDeque<>();
    private final Deque<Unit> unentered = new ArrayDeque<>();
    private final Set<String> walkedSections = new HashSet<>();
    private final Map<Symbol, List<Place>> undefinedUses = new LinkedHashMap<>();

    private final List<Place> untranslated = new ArrayList<>();
    private final Map<Symbol, Place> discardedUses = new LinkedHashMap<>();

    private Liveness(Resolution resolution, Diagnostics diagnostics) {
        this.resolution = resolution;
        this.diagnostics = diagnostics;
        this.functionTable = resolution.symbols().global(ObjectFile.FUNCTION_TABLE);
    }

    /** Marks the live symbols and pieces, and settles what becomes of the live symbols that nothing defines. */
    public static void mark(Resolution resolution, LinkOptions options, Diagnostics diagnostics) {
        Liveness liveness = new Liveness(resolution, diagnostics);
        liveness.reachRoots(!options.symbols().removesUnreachable());
        liveness.propagate();
        liveness.discardedUses.forEach(
                (symbol, user) -> reportDiscarded(symbol, user.unit(), user.piece(), diagnostics));
        new UndefinedSymbols(resolution, options, diagnostics).settle(liveness.undefinedUses);
        if (options.reports().printsRemoved()) {
            liveness.printRemoved();
        }
    }

    /**
     * Follows the same references, has the bitcode that they lead to translated a wave at a time, and leaves no marks.
     */
    static void explore(
            Resolution resolution, LinkOptions options, Diagnostics diagnostics, Consumer<List<Place>> translator) {
        Liveness liveness = new Liveness(resolution, diagnostics);
        liveness.reachRoots(!options.symbols().removesUnreachable());
        for (liveness.propagate(); !liveness.untranslated.isEmpty(); liveness.propagate()) {
            translator.accept(liveness.untranslated);
            liveness.unscanned.addAll(liveness.untranslated);
            liveness.untranslated.clear();
        }
        for (Symbol symbol : resolution.symbols().globals()) {
            symbol.isLive = false;
        }
        for (Unit unit : resolution.units()) {
            unit.isLive = false;
            Arrays.fill(unit.live, false);
            for (Symbol symbol : unit.symbols) {
                symbol.isLive = false;
            }
        }
    }

    private void reachRoots(boolean keepsEverything) {
        for (Symbol symbol : resolution.symbols().globals()) {
            if (symbol.isExported || symbol.isKept || symbol.isLent || (keepsEverything && symbol.unit != null)) {
                reach(symbol);
            }
        }
        if (resolution.destructors() != null) {
            reach(resolution.destructors());
        }
        for (Unit unit : resolution.units()) {
            if (keepsEverything || !unit.wasExtracted) {
                reach(unit);
            }
            if (keepsEverything) {
                for (Piece piece : unit.file().pieces()) {
                    if (isRemovable(piece)) {
                        reach(unit, piece);
                    }
                }
            }
        }
    }

    private void propagate() {
        while (!unscanned.isEmpty() || !unentered.isEmpty()) {
            if (unentered.isEmpty()) {
                scan(unscanned.remove());
            } else {
                enter(unentered.remove());
            }
        }
    }

    private void reach(Symbol symbol) {
        if (symbol.isLive) {
            return;
        }
        symbol.isLive = true;
        Piece piece = symbol.piece();
        if (piece != null) {
            reach(symbol.unit(), piece);
        } else if (symbol.builtin instanceof Builtin.Address address
                && address.value() instanceof DataSymbol.Boundary boundary) {
            reachSection(boundary.section());
        }
    }

    private void reach(Unit unit) {
        if (!unit.isLive) {
            unit.isLive = true;
            unentered.add(unit);
        }
    }

    private void reach(Unit unit, Piece piece) {
        if (!unit.isLive(piece) && !unit.isDiscarded(piece)) {
            unit.live[piece.id()] = true;
            unscanned.add(new Place(unit, piece));
            reach(unit);
        }
    }

    /** Code that knows where a section starts or ends may read all of it. */
    private void reachSection(String section) {
        if (walkedSections.add(section)) {
            for (Unit unit : resolution.units()) {
                for (Piece piece : unit.file().pieces()) {
                    if (piece.kind() == Kind.DATA && piece.name().equals(section)) {
                        reach(unit, piece);
                    }
                }
            }
        }
    }

    private void enter(Unit unit) {
        for (Piece piece : unit.file().pieces()) {
            if (piece.isRetained()) {
                reach(unit, piece);
            }
        }
        for (ObjectFile.Constructor constructor : unit.file().constructors()) {
            Piece piece = Objects.requireNonNull(
                    unit.file().symbols().get(constructor.symbol()).piece());
            if (!unit.isDiscarded(piece)) {
                use(unit.symbols[constructor.symbol()], new Place(unit, piece));
            }
        }
    }

    private void scan(Place place) {
        Unit unit = place.unit();
        Bitcode bitcode = unit.file().bitcode();
        if (bitcode != null && !bitcode.isTranslated(place.piece())) {
            untranslated.add(place);
            return;
        }
        Relocations relocations = place.piece().relocations();
        for (int i = 0; i < relocations.count(); i++) {
            Value value = relocations.type(i).value();
            int target = relocations.target(i);
            if (value == Value.TYPE_INDEX || (value == Value.FUNCTION_INDEX && unit.miscalled[target])) {
                continue;
            }
            Symbol symbol = unit.symbols[target];
            if (value != Value.FUNCTION_INDEX && symbol.type.kind() == Kind.FUNCTION) {
                reach(functionTable);
            }
            if (!symbol.isLive || symbol.definition == null) {
                use(symbol, place);
            }
        }
    }

    private void use(Symbol symbol, Place user) {
        if (!symbol.isDefined()) {
            List<Place> users = undefinedUses.get(symbol);
            if (users == null) {
                users = new ArrayList<>();
                undefinedUses.put(symbol, users);
            }
            users.add(user);
        } else if (symbol.definition != null && symbol.unit().isDiscarded(symbol.piece())) {
            discardedUses.putIfAbsent(symbol, user);
        }
        reach(symbol);
    }

    public static void reportDiscarded(Symbol symbol, Unit unit, Piece user, Diagnostics diagnostics) {
        diagnostics.error(
                diagnostics.display(user.name()) + " in " + unit.name() + " refers to the local symbol "
                        + diagnostics.display(symbol.name()) + ", whose comdat comes from another file",
                "the files disagree about an inline function or template; rebuild them all");
    }

    private void printRemoved() {
        for (Unit unit : resolution.units()) {
            for (Piece piece : unit.file().pieces()) {
                if (isRemovable(piece) && !unit.isLive(piece)) {
                    String name = diagnostics.display(piece.name());
                    diagnostics.printLine("removing unused section " + unit.name() + ":(" + name + ")");
                }
            }
        }
    }

    private static boolean isRemovable(Piece piece) {
        return piece.importName() == null && piece.kind() != Kind.SECTION;
    }
}
