package dev.sinter.link.input;

import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import java.util.List;

/** Writes what {@link LinkingReader} and {@link RelocationReader} read. Symbols are numbered as they are added. */
public final class LinkingWriter {
    /** A subsection: a count, and so many entries. */
    private static final class Entries {
        private final ByteWriter out = new ByteWriter();
        private int count;

        ByteWriter next() {
            count++;
            return out;
        }

        void writeTo(ByteWriter section, int id) {
            if (count > 0) {
                ByteWriter content = new ByteWriter();
                content.u32(count);
                content.bytes(out.toSlice());
                section.u8(id);
                section.sized(content.toSlice());
            }
        }
    }

    /** A member of a comdat, by its index among its kind; a section's is its ordinal. */
    public record Grouped(Kind kind, int index) {}

    private final Entries symbols = new Entries();
    private final Entries segments = new Entries();
    private final Entries constructors = new Entries();
    private final Entries comdats = new Entries();

    /** {@code index} is that of what the entry names among its kind. Returns the symbol's own. */
    public int addSymbol(ObjectSymbol entry, int index) {
        ByteWriter out = symbols.next();
        Kind kind = entry.type().kind();
        out.u8(kind.ordinal());
        out.u32(entry.flags());
        if (kind == Kind.DATA) {
            out.name(entry.name());
            if (entry.isDefined()) {
                out.u32(index);
                out.u64(entry.offset());
                out.u64(entry.size());
            }
        } else {
            out.u32(index);
            if (kind != Kind.SECTION && (entry.isDefined() || entry.isExplicitImport())) {
                out.name(entry.name());
            }
        }
        return symbols.count - 1;
    }

    public void addSegment(Piece segment) {
        addSegment(segment.name(), segment.alignment(), segment.segmentFlags());
    }

    public void addSegment(String name, int alignment, boolean isThreadLocal) {
        addSegment(name, alignment, isThreadLocal ? Piece.THREAD_LOCAL : 0);
    }

    private void addSegment(String name, int alignment, int flags) {
        ByteWriter out = segments.next();
        out.name(name);
        out.u32(alignment);
        out.u32(flags);
    }

    public void addConstructor(long priority, int symbol) {
        ByteWriter out = constructors.next();
        out.u64(priority);
        out.u32(symbol);
    }

    public void addComdat(String name, List<Grouped> members) {
        ByteWriter out = comdats.next();
        out.name(name);
        out.u32(0);
        out.u32(members.size());
        for (Grouped member : members) {
            out.u8(LinkingReader.COMDAT_KINDS.indexOf(member.kind()));
            out.u32(member.index());
        }
    }

    public CustomSection section() {
        ByteWriter out = new ByteWriter();
        out.u32(LinkingReader.VERSION);
        symbols.writeTo(out, LinkingReader.SYMBOL_TABLE);
        segments.writeTo(out, LinkingReader.SEGMENT_INFO);
        constructors.writeTo(out, LinkingReader.CONSTRUCTORS);
        comdats.writeTo(out, LinkingReader.COMDATS);
        return new CustomSection(ObjectReader.LINKING, out.toSlice(), SectionId.DATA);
    }

    /** The section of relocations for another, whose offsets count from that one's payload. */
    public static CustomSection relocations(Section target, Relocations relocations) {
        ByteWriter out = new ByteWriter();
        out.u32(target.ordinal());
        out.u32(relocations.count());
        for (int i = 0; i < relocations.count(); i++) {
            out.u8(relocations.type(i).ordinal());
            out.u32(relocations.offset(i));
            out.u32(relocations.target(i));
            if (relocations.type(i).hasAddend()) {
                out.signed(relocations.addend(i));
            }
        }
        String name =
                target.id() == SectionId.CUSTOM ? target.name() : target.id().name();
        return new CustomSection(ObjectReader.RELOCATIONS + name, out.toSlice(), SectionId.DATA);
    }
}
