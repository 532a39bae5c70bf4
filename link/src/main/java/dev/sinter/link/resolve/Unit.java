package dev.sinter.link.resolve;

import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object file that has joined the link, with what the link has decided about its symbols and pieces. */
public final class Unit {
    private final int id;
    private final ObjectFile file;

    Symbol[] symbols;
    boolean[] discarded;
    boolean[] live;
    boolean[] miscalled;

    /** Whether it joined only because something needed it. Its constructors then run only if some of it is live. */
    final boolean wasExtracted;

    boolean isLive;

    /** How many of its symbols {@code --wrap} has been applied to. */
    int redirected;

    Unit(int id, ObjectFile file, boolean wasExtracted) {
        this.id = id;
        this.file = file;
        this.wasExtracted = wasExtracted;
        this.symbols = new Symbol[file.symbols().size()];
        this.miscalled = new boolean[symbols.length];
        this.discarded = new boolean[file.pieces().size()];
        this.live = new boolean[discarded.length];
    }

    static boolean anyIsBitcode(List<Unit> units) {
        for (Unit unit : units) {
            if (unit.file.bitcode() != null) {
                return true;
            }
        }
        return false;
    }

    /** Makes room for what translation has added to a bitcode file. */
    void grow() {
        symbols = Arrays.copyOf(symbols, file.symbols().size());
        miscalled = Arrays.copyOf(miscalled, symbols.length);
        discarded = Arrays.copyOf(discarded, file.pieces().size());
        live = Arrays.copyOf(live, discarded.length);
    }

    /** A dense number, for side tables. */
    public int id() {
        return id;
    }

    public ObjectFile file() {
        return file;
    }

    public String name() {
        return file.name();
    }

    public boolean wasExtracted() {
        return wasExtracted;
    }

    /** Whether the output has its constructors and retained data. */
    public boolean isLive() {
        return isLive;
    }

    /** What an entry of the file's symbol table has been resolved to. */
    public Symbol symbol(int index) {
        return symbols[index];
    }

    /** The symbol whose definition this entry is, if it is the one that won; null for a section. */
    public @Nullable Symbol definedBy(int index, SymbolTable table) {
        ObjectSymbol entry = file.symbols().get(index);
        if (!entry.isDefined() || entry.type().kind() == SymbolType.Kind.SECTION || isDiscarded(entry.piece())) {
            return null;
        }
        // --wrap may have sent the file's own uses elsewhere.
        Symbol symbol = entry.isLocal() ? symbols[index] : table.find(entry.name());
        return symbol != null && entry.equals(symbol.definition) ? symbol : null;
    }

    /** Whether the file calls this entry with a signature that the function does not have. */
    public boolean miscalls(int index) {
        return miscalled[index];
    }

    public boolean isLive(Piece piece) {
        return live[piece.id()];
    }

    /** Whether the piece belongs to a comdat that another file supplies. */
    public boolean isDiscarded(@Nullable Piece piece) {
        return piece != null && discarded[piece.id()];
    }
}
