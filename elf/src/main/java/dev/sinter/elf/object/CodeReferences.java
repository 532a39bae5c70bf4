package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import java.util.List;

/** The relocations of one section. Each is a distance within the program, so none is left for the dynamic loader. */
final class CodeReferences {
    private static final int ENTRY_BYTES = 24;
    private static final int R_X86_64_PC32 = 2;

    private final ByteWriter out = new ByteWriter();

    /** Writes a field of 4 bytes for the distance from itself to an offset from a symbol. */
    void write(ByteWriter section, int symbol, int offset) {
        add(section.size(), symbol, offset);
        section.fixed32(0);
    }

    /** The same for a field that is there already. */
    void add(int field, int symbol, long offset) {
        out.fixed64(field);
        out.fixed32(R_X86_64_PC32);
        out.fixed32(symbol);
        out.fixed64(offset);
    }

    Section section(Section target, int targetIndex, int symbolSection) {
        return new Section(
                ".rela" + target.name(),
                Section.RELOCATIONS,
                Section.INFO_IS_SECTION,
                Long.BYTES,
                symbolSection,
                targetIndex,
                ENTRY_BYTES,
                List.of(out.toSlice()),
                0);
    }
}
