package dev.sinter.link.input;

import dev.sinter.ir.program.ImportName;
import org.jspecify.annotations.Nullable;

/**
 * An entry of an object file's symbol table.
 *
 * @param piece what defines it or, if it is undefined, the import that stands for it; null for data that is undefined
 *     or absolute
 * @param offset where data starts in its segment, or its address if it is absolute
 */
public record ObjectSymbol(
        String name, SymbolType type, int flags, @Nullable Piece piece, long offset, long size) {
    static final int WEAK = 0x1;
    static final int LOCAL = 0x2;
    static final int HIDDEN = 0x4;
    static final int UNDEFINED = 0x10;
    static final int EXPORTED = 0x20;
    static final int EXPLICIT_NAME = 0x40;
    static final int NO_STRIP = 0x80;
    static final int THREAD_LOCAL = 0x100;
    static final int ABSOLUTE = 0x200;

    /** An entry for something that the linker has made. */
    public static ObjectSymbol local(String name, SymbolType type) {
        return new ObjectSymbol(name, type, LOCAL, null, 0, 0);
    }

    /** This entry as a reference, by an import that need not be named as the symbol is. */
    public ObjectSymbol asReference(boolean isOptional, boolean hasOwnName) {
        int kept = flags & (HIDDEN | THREAD_LOCAL);
        return withFlags(kept | UNDEFINED | (isOptional ? WEAK : 0) | (hasOwnName ? EXPLICIT_NAME : 0));
    }

    public ObjectSymbol asAbsolute() {
        return withFlags(flags | ABSOLUTE);
    }

    public ObjectSymbol at(long otherOffset) {
        return new ObjectSymbol(name, type, flags, piece, otherOffset, size);
    }

    public ObjectSymbol asKept() {
        return withFlags(flags | NO_STRIP);
    }

    private ObjectSymbol withFlags(int others) {
        return new ObjectSymbol(name, type, others, piece, offset, size);
    }

    public boolean isWeak() {
        return (flags & WEAK) != 0;
    }

    public boolean isLocal() {
        return (flags & LOCAL) != 0;
    }

    public boolean isHidden() {
        return (flags & HIDDEN) != 0;
    }

    public boolean isDefined() {
        return (flags & UNDEFINED) == 0;
    }

    public boolean isExported() {
        return (flags & EXPORTED) != 0;
    }

    /** Whether it stays in the output although nothing refers to it. */
    public boolean isKept() {
        return (flags & NO_STRIP) != 0;
    }

    /** Whether its source asks for an import by name, so that it need not be defined. */
    public boolean isExplicitImport() {
        return (flags & EXPLICIT_NAME) != 0 && !isDefined();
    }

    public @Nullable ImportName importName() {
        return piece == null ? null : piece.importName();
    }
}
