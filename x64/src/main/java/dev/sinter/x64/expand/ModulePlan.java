package dev.sinter.x64.expand;

import dev.sinter.ir.program.Program;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.CatalogueRow;
import dev.sinter.x64.image.Linkage;
import java.util.List;

/** What is decided for a whole module: its symbols, the layout of its instances, and its data. */
public final class ModulePlan {
    public ModulePlan(Program program, Settings settings) {}

    /** Symbols are the program's functions, then adaptors and the initialiser. An import's is its way to the host. */
    public int symbolCount() {
        throw new UnsupportedOperationException();
    }

    /** Whether the symbol's body comes from {@link Expander#synthesise}. */
    public boolean isSynthetic(int symbol) {
        throw new UnsupportedOperationException();
    }

    public String name(int symbol) {
        throw new UnsupportedOperationException();
    }

    /** The initialiser's symbol. */
    public int initialiser() {
        throw new UnsupportedOperationException();
    }

    public List<CatalogueRow> catalogue() {
        throw new UnsupportedOperationException();
    }

    public byte[] data() {
        throw new UnsupportedOperationException();
    }

    public Linkage linkage() {
        throw new UnsupportedOperationException();
    }
}
