package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.dwarf.DwarfSections.fixed;
import static dev.sinter.wasm.dwarf.DwarfSections.take;

import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.dwarf.Dwarf.Form;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;

/** One unit of {@code .debug_info}: reads its entries, and says what their values stand for. */
final class Unit {
    static final long NO_REFERENCE = -1;

    // The kinds of unit in DWARF 5 that have more in their headers.
    private static final int TYPE = 2;
    private static final int SKELETON = 4;
    private static final int SPLIT_COMPILE = 5;
    private static final int SPLIT_TYPE = 6;

    final DwarfSections sections;
    final Framed frame;
    final int addressSize;

    /** The entry that describes the unit itself. */
    final Entry root = new Entry();

    /** Where it starts, in its section and in its source. */
    private final int offset;

    private final int start;
    private final Abbreviations abbreviations;
    private final Slice children;

    /** Stands for the unit in messages. */
    final ByteReader place;

    /** Units may share abbreviations, so {@code known} holds those that have been read, by their offsets. */
    Unit(DwarfSections sections, Framed frame, int offset, int start, Long2ObjectMap<Abbreviations> known) {
        this.sections = sections;
        this.frame = frame;
        this.offset = offset;
        this.start = start;
        place = frame.open();
        ByteReader in = frame.open();
        long shapes;
        if (frame.version() < 5) {
            shapes = fixed(in, frame.offsetSize());
            addressSize = in.u8();
        } else {
            int kind = in.u8();
            addressSize = in.u8();
            shapes = fixed(in, frame.offsetSize());
            in.slice(
                    switch (kind) {
                        case TYPE, SPLIT_TYPE -> Long.BYTES + frame.offsetSize();
                        case SKELETON, SPLIT_COMPILE -> Long.BYTES;
                        default -> 0;
                    });
        }
        if (addressSize != Integer.BYTES && addressSize != Long.BYTES) {
            throw in.error("a unit's addresses have " + addressSize + " bytes");
        }
        if (!known.containsKey(shapes)) {
            known.put(shapes, new Abbreviations(sections, sections.at(Dwarf.ABBREVIATIONS, shapes, in)));
        }
        abbreviations = known.get(shapes);
        read(in, root);
        children = in.rest();
    }

    /** A reader at the entry after the root. */
    ByteReader children() {
        return children.reader();
    }

    /** A reader at the entry that has this offset in the section. */
    ByteReader entryAt(long reference) {
        long position = reference - offset + start;
        if (position < children.start() || position >= children.end()) {
            throw place.error("there is no entry at 0x" + Long.toHexString(reference));
        }
        return new Slice(children.source(), (int) position, children.end()).reader();
    }

    /** Reads the next entry; or returns false at the end of a list of children. */
    boolean read(ByteReader in, Entry entry) {
        int code = in.u32();
        if (code == 0) {
            return false;
        }
        Abbreviations.Shape shape = abbreviations.get(code, in);
        int[] forms = shape.forms();
        sections.spend(1 + forms.length, in);
        entry.start(shape);
        for (int i = 0; i < forms.length; i++) {
            int form = forms[i] == Form.INDIRECT ? in.u32() : forms[i];
            long value = form == Form.IMPLICIT_CONST ? shape.constants()[i] : readValue(in, form, frame.offsetSize());
            entry.set(i, form, value);
        }
        return true;
    }

    /** The value of a string or a block that stands in the entry is its position. */
    long readValue(ByteReader in, int form, int offsetSize) {
        return switch (form) {
            case Form.FLAG_PRESENT -> 1;
            case Form.DATA1, Form.FLAG, Form.REF1, Form.STRX1, Form.ADDRX1 -> in.u8();
            case Form.DATA2, Form.REF2, Form.STRX2, Form.ADDRX2 -> fixed(in, 2);
            case Form.STRX3, Form.ADDRX3 -> fixed(in, 3);
            case Form.DATA4, Form.REF4, Form.REF_SUP4, Form.STRX4, Form.ADDRX4 -> fixed(in, 4);
            case Form.DATA8, Form.REF8, Form.REF_SUP8, Form.REF_SIG8 -> in.fixed64();
            case Form.ADDR -> fixed(in, addressSize);
            case Form.STRP, Form.LINE_STRP, Form.STRP_SUP, Form.SEC_OFFSET -> fixed(in, offsetSize);
            case Form.REF_ADDR -> fixed(in, frame.version() == 2 ? addressSize : offsetSize);
            case Form.SDATA -> in.s64();
            case Form.UDATA, Form.REF_UDATA, Form.STRX, Form.ADDRX, Form.LOCLISTX, Form.RNGLISTX -> in.u64();
            case Form.GNU_ADDR_INDEX, Form.GNU_STR_INDEX -> in.u64();
            case Form.DATA16 -> take(in, 2 * Long.BYTES).start();
            case Form.BLOCK1 -> take(in, in.u8()).start();
            case Form.BLOCK2 -> take(in, fixed(in, 2)).start();
            case Form.BLOCK4 -> take(in, fixed(in, 4)).start();
            case Form.BLOCK, Form.EXPRLOC -> take(in, in.u64()).start();
            case Form.STRING -> {
                int position = in.position();
                sections.skipText(in);
                yield position;
            }
            default -> throw in.error("unknown form 0x" + Integer.toHexString(form));
        };
    }

    /** Empty if the entry has no such text, or has it in another file. */
    String text(Entry entry, int attribute) {
        return text(entry.form(attribute), entry.value(attribute), children.source());
    }

    /** {@code holder} is what the value was read from. */
    String text(int form, long value, Source holder) {
        return switch (form) {
            case Form.STRING -> sections.text(new Slice(holder, (int) value, holder.bytes().length).reader());
            case Form.STRP -> sections.text(sections.at(Dwarf.STRINGS, value, place));
            case Form.LINE_STRP -> sections.text(sections.at(Dwarf.LINE_STRINGS, value, place));
            case Form.STRX, Form.STRX1, Form.STRX2, Form.STRX3, Form.STRX4 -> {
                long string = element(Dwarf.STRING_OFFSETS, Attribute.STRING_OFFSETS_BASE, value, frame.offsetSize());
                yield sections.text(sections.at(Dwarf.STRINGS, string, place));
            }
            default -> "";
        };
    }

    static boolean isAddress(int form) {
        return form == Form.ADDR
                || form == Form.ADDRX
                || form == Form.GNU_ADDR_INDEX
                || (form >= Form.ADDRX1 && form <= Form.ADDRX4);
    }

    /** 0 if the entry has no such attribute. */
    long address(Entry entry, int attribute) {
        int form = entry.form(attribute);
        return form != Form.ADDR && isAddress(form) ? indexedAddress(entry.value(attribute)) : entry.value(attribute);
    }

    long indexedAddress(long index) {
        return element(Dwarf.ADDRESSES, Attribute.ADDRESSES_BASE, index, addressSize);
    }

    /** An element of the unit's table in a section. An attribute of the root says where that table starts. */
    long element(String section, int base, long index, int size) {
        return fixed(sections.at(section, root.value(base) + index * size, place), size);
    }

    /** The offset in the section of the entry that an attribute names, or {@link #NO_REFERENCE}. */
    long reference(Entry entry, int attribute) {
        return switch (entry.form(attribute)) {
            case Form.REF_ADDR -> entry.value(attribute);
            case Form.REF1, Form.REF2, Form.REF4, Form.REF8, Form.REF_UDATA -> offset + entry.value(attribute);
            default -> NO_REFERENCE;
        };
    }
}
