package dev.sinter.wasm.dwarf;

import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.dwarf.Dwarf.Form;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputLimits;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** The shapes that the entries of a unit can have. */
final class Abbreviations {
    /** @param constants the values of the attributes whose form leaves them out of the entries */
    record Shape(int tag, boolean hasChildren, int[] attributes, int[] forms, long[] constants) {}

    private final Int2ObjectOpenHashMap<Shape> shapes = new Int2ObjectOpenHashMap<>();

    Abbreviations(DwarfSections sections, ByteReader in) {
        for (int code = in.u32(); code != 0; code = in.u32()) {
            shapes.put(code, readShape(sections, in));
        }
    }

    private static Shape readShape(DwarfSections sections, ByteReader in) {
        int start = in.position();
        int tag = in.u32();
        boolean hasChildren = in.u8() != 0;
        IntArrayList attributes = new IntArrayList();
        IntArrayList forms = new IntArrayList();
        LongArrayList constants = new LongArrayList();
        for (int attribute = in.u32(), form = in.u32(); form != 0; attribute = in.u32(), form = in.u32()) {
            attributes.add(standardise(attribute));
            forms.add(form);
            constants.add(form == Form.IMPLICIT_CONST ? in.s64() : 0);
            InputLimits.check(in.source(), start, "attributes", attributes.size(), InputLimits.DWARF_ATTRIBUTES);
        }
        sections.spendOnTable(in.position() - start, in);
        return new Shape(tag, hasChildren, attributes.toIntArray(), forms.toIntArray(), constants.toLongArray());
    }

    private static int standardise(int attribute) {
        return switch (attribute) {
            case Attribute.MIPS_LINKAGE_NAME -> Attribute.LINKAGE_NAME;
            case Attribute.GNU_ADDRESSES_BASE -> Attribute.ADDRESSES_BASE;
            case Attribute.GNU_SPLIT_FILE -> Attribute.SPLIT_FILE;
            default -> attribute;
        };
    }

    Shape get(int code, ByteReader place) {
        Shape shape = shapes.get(code);
        if (shape == null) {
            throw place.error("there is no abbreviation " + Integer.toUnsignedString(code));
        }
        return shape;
    }
}
