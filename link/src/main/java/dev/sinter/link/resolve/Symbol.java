package dev.sinter.link.resolve;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Promises;
import dev.sinter.link.input.Member;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SharedLibrary;
import dev.sinter.link.input.SymbolType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a name means in the whole link, or what a local symbol means in its file. It is defined by an object file, or
 * by the linker, or not at all.
 */
public final class Symbol {
    private final int id;
    private final String name;

    /** The definition's type; until there is one, the type that the most telling reference expects. */
    SymbolType type = SymbolType.DATA;

    /** The file from which the type comes; null if no file mentions the symbol, or if the linker defines it. */
    @Nullable
    Unit unit;

    @Nullable
    ObjectSymbol definition;

    @Nullable
    Builtin builtin;

    /** The first archive member that offered to define it. */
    @Nullable
    Member offer;

    /** The first file with a reference that is not weak. */
    @Nullable
    Unit strongReferrer;

    /** Where an object file would import it from. */
    @Nullable
    ImportName importName;

    /** What bitcode that declares it says of it. */
    Promises promises = Promises.NONE;

    boolean isExplicitImport;
    boolean isReferenced;
    boolean isCalled;
    boolean isKept;
    boolean isLent;

    /** Whether the host or the dynamic loader will supply it, if nothing here defines it. */
    boolean isSupplied;

    /** The first shared library that exports it. */
    @Nullable
    SharedLibrary library;

    boolean isLeftToLoader;
    boolean isExported;
    boolean isLive;
    boolean isImported;

    Symbol(int id, String name) {
        this.id = id;
        this.name = name;
    }

    /** A dense number, for side tables. */
    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    public SymbolType type() {
        return type;
    }

    public boolean isDefined() {
        return definition != null || builtin != null;
    }

    public @Nullable ObjectSymbol definition() {
        return definition;
    }

    /** The piece that defines it, if one does. */
    public @Nullable Piece piece() {
        return definition == null ? null : definition.piece();
    }

    /** The file of a symbol that has a {@link #definition}. */
    public Unit unit() {
        return Objects.requireNonNull(unit);
    }

    public @Nullable Builtin builtin() {
        return builtin;
    }

    public Promises promises() {
        return promises;
    }

    /** Whether all references to it are weak. */
    public boolean isOptional() {
        return strongReferrer == null;
    }

    /** The name under which its object files would import it. */
    public ImportName declaredImportName() {
        return importName != null ? importName : new ImportName("env", name);
    }

    public boolean isExplicitImport() {
        return isExplicitImport;
    }

    /** Whether other modules can see it. What the linker defines, they cannot. */
    public boolean isVisible() {
        return definition != null ? !definition.isLocal() && !definition.isHidden() : builtin == null;
    }

    /** Whether it is live and undefined, and only the dynamic loader knows its address. */
    public boolean isLeftToLoader() {
        return isLeftToLoader;
    }

    public boolean isLive() {
        return isLive;
    }

    public boolean isKept() {
        return isKept;
    }

    /** Whether a plugin asks for it. */
    public boolean isLent() {
        return isLent;
    }

    public boolean isExported() {
        return isExported;
    }

    public boolean isThreadLocal() {
        Piece piece = piece();
        return piece != null && piece.isThreadLocal();
    }

    /** The name under which the output imports it. An undefined symbol without one has the address 0. */
    public @Nullable ImportName importName() {
        return isImported ? declaredImportName() : null;
    }

    /** The name of the file that gave it its type, for messages. */
    String origin() {
        return unit == null ? "the linker" : unit.name();
    }
}
