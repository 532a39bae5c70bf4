package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import java.util.List;

/** The relocations of one section. Each is a distance to the code, so none is left for the dynamic loader. */
final class CodeReferences {
    private static final int ENTRY_BYTES = 24;
    private static final int R_X86_64_PC32 = 2;

    private final ByteWriter out = new ByteWriter();
    private final int codeSymbol;

    CodeReferences(int codeSymbol) {
        this.codeSymbol = codeSymbol;
    }

    /** Writes a field of 4 bytes for the distance from itself to an offset in the code. */
    void write(ByteWriter section, int codeOffset) {
        out.fixed64(section.size());
        out.fixed32(R_X86_64_PC32);
        out.fixed32(codeSymbol);
        out.fixed64(codeOffset);
        section.fixed32(0);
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
                List.of(out.toSlice()));
    }
}
