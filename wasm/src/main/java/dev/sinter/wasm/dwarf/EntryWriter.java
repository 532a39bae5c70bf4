package dev.sinter.wasm.dwarf;

import dev.sinter.wasm.dwarf.Dwarf.Form;
import dev.sinter.wasm.io.ByteWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;

/** Writes entries, and an abbreviation for each shape that they turn out to have. */
final class EntryWriter {
    private final ByteWriter abbreviations;
    private final int addressSize;
    private final Object2IntOpenHashMap<IntArrayList> codes = new Object2IntOpenHashMap<>();

    // The entry in the making. Its shape is its tag, whether it has children, and its attributes with their forms.
    private final IntArrayList shape = new IntArrayList();
    private final IntArrayList values = new IntArrayList();

    EntryWriter(ByteWriter abbreviations, int addressSize) {
        this.abbreviations = abbreviations;
        this.addressSize = addressSize;
    }

    void start(int tag, boolean hasChildren) {
        shape.clear();
        values.clear();
        shape.add(tag);
        shape.add(hasChildren ? 1 : 0);
    }

    void add(int attribute, int form, int value) {
        shape.add(attribute);
        shape.add(form);
        values.add(value);
    }

    void writeTo(ByteWriter out) {
        out.u32(code());
        for (int i = 0; i < values.size(); i++) {
            switch (shape.getInt(2 * i + 3)) {
                case Form.UDATA -> out.u32(values.getInt(i));
                case Form.DATA1 -> out.u8(values.getInt(i));
                case Form.ADDR -> DwarfWriter.address(out, values.getInt(i), addressSize);
                default -> out.fixed32(values.getInt(i));
            }
        }
    }

    private int code() {
        if (!codes.containsKey(shape)) {
            codes.put(shape.clone(), codes.size() + 1);
            abbreviations.u32(codes.size());
            for (int i = 0; i < shape.size(); i++) {
                abbreviations.u32(shape.getInt(i));
            }
            abbreviations.u8(0);
            abbreviations.u8(0);
        }
        return codes.getInt(shape);
    }

    void finish() {
        abbreviations.u8(0);
    }
}
