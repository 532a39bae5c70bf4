package dev.sinter.link.input;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Promises;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unit that a link keeps or drops: a function, data segment, global, tag, table or custom section of an object
 * file. An import is a piece with no content. The readers fill a piece in as they meet the sections that describe it.
 */
public final class Piece {
    static final int STRINGS = 1;
    static final int THREAD_LOCAL = 2;
    static final int RETAINED = 4;

    private final int id;
    private final SymbolType type;

    private final @Nullable ImportName importName;

    Slice bytes;
    Promises promises = Promises.NONE;
    String name = "";

    @Nullable
    String exportName;

    int alignment;
    int segmentFlags;
    Relocations relocations = Relocations.NONE;

    /** For a function from bitcode: the locations of its code, and the places that those name. */
    Provenance provenance = Provenance.NONE;

    @Nullable
    SourceTable sources;

    /** A custom section's relocations, which are read only if the section is kept. */
    @Nullable
    Slice unreadRelocations;

    Piece(int id, SymbolType type, Slice bytes, @Nullable ImportName importName) {
        this.id = id;
        this.type = type;
        this.bytes = bytes;
        this.importName = importName;
    }

    /** Its position among the pieces of its file. */
    public int id() {
        return id;
    }

    public SymbolType type() {
        return type;
    }

    public SymbolType.Kind kind() {
        return type.kind();
    }

    /** A function's body, a global's initialiser, or the content of a segment or section. */
    public Slice bytes() {
        return bytes;
    }

    /** The locations that a function from bitcode has, once their places have been added to this table. */
    public Provenance provenanceIn(SourceTable table) {
        if (sources == null) {
            return provenance;
        }
        int[] places = table.addAll(sources);
        Provenance.Builder stretches = new Provenance.Builder();
        for (int i = 0; i < provenance.offsets().length; i++) {
            int place = Provenance.position(provenance.locations()[i]);
            stretches.add(
                    provenance.offsets()[i],
                    Provenance.location(Provenance.OWN_CODE, place == SourceTable.NONE ? place : places[place]));
        }
        return stretches.build(List.of());
    }

    public Promises promises() {
        return promises;
    }

    public @Nullable ImportName importName() {
        return importName;
    }

    /** A segment's or section's own name; for the rest, that of the first symbol that defines it. */
    public String name() {
        return name;
    }

    public @Nullable String exportName() {
        return exportName;
    }

    /** The binary logarithm of a segment's alignment. */
    public int alignment() {
        return alignment;
    }

    public int segmentFlags() {
        return segmentFlags;
    }

    public boolean holdsStrings() {
        return (segmentFlags & STRINGS) != 0;
    }

    /** Compilers before LLVM 14 say so only in the segment's name. */
    public boolean isThreadLocal() {
        return (segmentFlags & THREAD_LOCAL) != 0
                || (kind() == SymbolType.Kind.DATA && (name.startsWith(".tdata") || name.startsWith(".tbss")));
    }

    public boolean isRetained() {
        return (segmentFlags & RETAINED) != 0;
    }

    /** A function's or segment's relocations. Each target is a symbol of the file or, for a type index, a type. */
    public Relocations relocations() {
        return relocations;
    }
}
