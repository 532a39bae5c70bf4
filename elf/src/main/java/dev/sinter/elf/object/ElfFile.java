package dev.sinter.elf.object;

import dev.sinter.wasm.io.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The container: ELF64's file header, the sections, and the table of their headers. */
final class ElfFile {
    private static final byte[] IDENTITY = {0x7f, 'E', 'L', 'F', 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    private static final short RELOCATABLE = 1;
    private static final short X86_64 = 62;
    private static final int VERSION = 1;
    private static final short FILE_HEADER_BYTES = 64;
    private static final short SECTION_HEADER_BYTES = 64;

    private ElfFile() {}

    /** The sections get the indices from 1 up. */
    static byte[] write(List<Section> contents) {
        List<Section> sections = new ArrayList<>(contents);
        StringTable names = new StringTable();
        int[] nameOffsets = new int[contents.size() + 1];
        for (int index = 0; index < contents.size(); index++) {
            nameOffsets[index] = names.add(contents.get(index).name());
        }
        nameOffsets[contents.size()] = names.add(".shstrtab");
        sections.add(Section.of(".shstrtab", Section.STRINGS, 0, 1, names.bytes()));

        int[] offsets = new int[sections.size()];
        int end = FILE_HEADER_BYTES + (1 + sections.size()) * SECTION_HEADER_BYTES;
        for (int index = 0; index < offsets.length; index++) {
            Section section = sections.get(index);
            offsets[index] = Math.ceilDiv(end, section.alignment()) * section.alignment();
            end = Math.addExact(offsets[index], section.size());
        }

        ByteBuffer out = ByteBuffer.allocate(end).order(ByteOrder.LITTLE_ENDIAN);
        writeFileHeader(out, sections.size());
        out.position(FILE_HEADER_BYTES + SECTION_HEADER_BYTES);
        for (int index = 0; index < offsets.length; index++) {
            writeSectionHeader(out, sections.get(index), nameOffsets[index], offsets[index]);
        }
        for (int index = 0; index < offsets.length; index++) {
            out.position(offsets[index]);
            for (Slice part : sections.get(index).parts()) {
                out.put(part.source().bytes(), part.start(), part.length());
            }
        }
        return out.array();
    }

    private static void writeFileHeader(ByteBuffer out, int lastSection) {
        out.put(IDENTITY).putShort(RELOCATABLE).putShort(X86_64).putInt(VERSION);
        // An object has no entry point and no program headers. The section headers come next.
        out.putLong(0).putLong(0).putLong(FILE_HEADER_BYTES);
        out.putInt(0).putShort(FILE_HEADER_BYTES).putShort((short) 0).putShort((short) 0);
        out.putShort(SECTION_HEADER_BYTES).putShort((short) (lastSection + 1)).putShort((short) lastSection);
    }

    private static void writeSectionHeader(ByteBuffer out, Section section, int name, int offset) {
        out.putInt(name).putInt(section.type()).putLong(section.flags());
        out.putLong(0).putLong(offset).putLong((long) section.size() + section.zeros());
        out.putInt(section.link()).putInt(section.info());
        out.putLong(section.alignment()).putLong(section.entryBytes());
    }
}
