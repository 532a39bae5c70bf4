package dev.sinter.link.input;

import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.Languages;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.MemoryType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A relocatable object file, with every index, offset and size in its linking metadata checked. */
public final class ObjectFile {
    /** The name by which code refers to the table of the functions whose address is taken. */
    public static final String FUNCTION_TABLE = "__indirect_function_table";

    /** A function, given by its symbol, to call at start-up. Lower priorities run first. */
    public record Constructor(long priority, int symbol) {}

    /** Pieces that the link takes from the first file that has a group of this name, and from no other. */
    public record Comdat(String name, List<Piece> pieces) {}

    private final String name;

    final List<FunctionType> types = new ArrayList<>();
    final List<Piece> pieces = new ArrayList<>();
    final List<Piece> sections = new ArrayList<>();
    final List<ObjectSymbol> symbols = new ArrayList<>();
    final List<Constructor> constructors = new ArrayList<>();
    final List<Comdat> comdats = new ArrayList<>();
    final BitSet called = new BitSet();

    @Nullable
    MemoryType memory;

    boolean needsTableZero;

    @Nullable
    Bitcode bitcode;

    ObjectFile(String name) {
        this.name = name;
    }

    public static ObjectFile read(Source source) {
        return ObjectReader.read(Sections.split(source));
    }

    /** Its path, or {@code archive(member)}. */
    public String name() {
        return name;
    }

    /** Where its functions and data come from, if it is LLVM bitcode. */
    public @Nullable Bitcode bitcode() {
        return bitcode;
    }

    public List<FunctionType> types() {
        return types;
    }

    public List<Piece> pieces() {
        return pieces;
    }

    public List<ObjectSymbol> symbols() {
        return symbols;
    }

    public List<Constructor> constructors() {
        return constructors;
    }

    public List<Comdat> comdats() {
        return comdats;
    }

    /** Whether the file calls this symbol directly. If it only takes the address, it may not know the signature. */
    public boolean calls(int symbol) {
        return called.get(symbol);
    }

    /** The memory that its code was compiled for. */
    public @Nullable MemoryType memory() {
        return memory;
    }

    /** Whether its indirect calls have no relocations for their table, and so use table 0. */
    public boolean needsTableZero() {
        return needsTableZero;
    }

    public @Nullable Slice customSection(String section) {
        for (Piece piece : sections) {
            if (piece.name.equals(section)) {
                return piece.bytes;
            }
        }
        return null;
    }

    /** Reads the relocations of one of its custom sections. */
    public Relocations readRelocations(Piece section) {
        if (section.unreadRelocations != null) {
            new RelocationReader(this, section.unreadRelocations).readInto(List.of(section), section.bytes());
            section.unreadRelocations = null;
        }
        return section.relocations;
    }

    /** Its source languages, as {@link Languages} names them. */
    public Set<String> languages() {
        Slice payload = customSection(ProducersSection.NAME);
        ProducersSection producers = payload != null ? ProducersSection.read(payload) : new ProducersSection();
        boolean hasMangledNames = false;
        for (int i = 0; i < symbols.size() && !hasMangledNames; i++) {
            hasMangledNames = Languages.isMangled(symbols.get(i).name());
        }
        return Languages.of(producers, hasMangledNames);
    }
}
