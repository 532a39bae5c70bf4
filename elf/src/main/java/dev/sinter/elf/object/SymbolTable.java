package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.x64.image.Symbol;
import java.util.List;

/** The symbols of an object. The local ones must be added first. */
final class SymbolTable {
    private static final int ENTRY_BYTES = 24;
    private static final int UNTYPED = 0;
    private static final int OBJECT = 1;
    private static final int FUNCTION = 2;
    private static final int SECTION = 3;
    private static final int FILE = 4;
    private static final int GLOBAL = 1 << 4;
    private static final int HIDDEN = 2 << Byte.SIZE;
    private static final int UNDEFINED = 0;
    private static final int ABSOLUTE = 0xfff1;

    private final ByteWriter out = new ByteWriter();
    private final StringTable names = new StringTable();
    private int localCount;

    SymbolTable(String file) {
        add(0, 0, 0, 0, 0);
        add(names.add(file), FILE, ABSOLUTE, 0, 0);
    }

    /** Returns the index of a symbol for the section's start. */
    int addSection(int section) {
        return add(0, SECTION, section, 0, 0);
    }

    /** It is local, so its name may repeat, or be that of a function of the host. */
    void addFunction(Symbol symbol, int section, int sectionStart) {
        add(names.add(symbol.name()), FUNCTION, section, symbol.offset() - sectionStart, symbol.size());
    }

    void addGlobalObject(String name, int section, int size) {
        add(names.add(name), GLOBAL | OBJECT, section, 0, size);
    }

    /** Names a section's start for the other objects of the same executable or library, and for no others. */
    int addHidden(String name, int section) {
        return add(names.add(name), GLOBAL | HIDDEN | UNTYPED, section, 0, 0);
    }

    /** Returns the index of a symbol that another object {@linkplain #addHidden defines}. */
    int addUndefined(String name) {
        return add(names.add(name), GLOBAL | HIDDEN | UNTYPED, UNDEFINED, 0, 0);
    }

    Section symbols(int stringSection) {
        return new Section(
                ".symtab",
                Section.SYMBOLS,
                0,
                Long.BYTES,
                stringSection,
                localCount,
                ENTRY_BYTES,
                List.of(out.toSlice()),
                0);
    }

    Section strings() {
        return Section.of(".strtab", Section.STRINGS, 0, 1, names.bytes());
    }

    private int add(int name, int kind, int section, int offset, int size) {
        int index = out.size() / ENTRY_BYTES;
        out.fixed32(name);
        out.fixed32(kind | section << Short.SIZE);
        out.fixed64(offset);
        out.fixed64(size);
        if ((kind & GLOBAL) == 0) {
            localCount++;
        }
        return index;
    }
}
