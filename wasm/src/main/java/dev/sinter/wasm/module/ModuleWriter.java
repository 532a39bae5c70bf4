package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Encodes a module in its shortest form, leaving out empty sections. Bodies and expressions are copied as they are,
 * so their relocations must have been applied.
 *
 * <p>Bodies, data and custom sections are most of a module. They are only noted while the rest is encoded, and copied
 * once, into a result of the exact size.
 */
public final class ModuleWriter {
    private final WasmModule module;

    /** The output, less the slices in {@link #insertions}. */
    private final ByteWriter out = new ByteWriter(1 << 12);

    private final List<Slice> insertions = new ArrayList<>();
    private final IntArrayList insertionPoints = new IntArrayList();
    private long insertedSize;

    private ModuleWriter(WasmModule module) {
        this.module = module;
    }

    public static byte[] write(WasmModule module) {
        ModuleWriter writer = new ModuleWriter(module);
        Preamble.write(writer.out);
        for (SectionId id : SectionId.values()) {
            writer.writeSection(id);
            for (CustomSection custom : module.customSections()) {
                if (custom.after() == id) {
                    writer.writeCustom(custom);
                }
            }
        }
        return writer.join();
    }

    /** A module's bytes with further custom sections at their end. */
    public static byte[] append(byte[] module, List<CustomSection> sections) {
        ByteWriter out = new ByteWriter(module.length);
        out.bytes(module, 0, module.length);
        for (CustomSection section : sections) {
            ByteWriter content = new ByteWriter();
            content.name(section.name());
            content.bytes(section.payload());
            out.u8(SectionId.CUSTOM.code());
            out.sized(content.toSlice());
        }
        return out.toArray();
    }

    private void writeSection(SectionId id) {
        switch (id) {
            case CUSTOM -> {}
            case TYPE -> writeTypes();
            case IMPORT -> writeVector(id, module.imports().size());
            case FUNCTION -> writeVector(id, module.functions().size());
            case TABLE -> writeVector(id, module.tables().size());
            case MEMORY -> writeVector(id, module.memories().size());
            case TAG -> writeVector(id, module.tags().size());
            case GLOBAL -> writeVector(id, module.globals().size());
            case EXPORT -> writeVector(id, module.exports().size());
            case START -> writeNumber(id, module.start());
            case ELEMENT -> writeVector(id, module.elements().size());
            case DATA_COUNT -> writeNumber(id, module.dataCount());
            case CODE -> writeBodies();
            case DATA -> writeData();
        }
    }

    private void writeTypes() {
        if (!module.types().isEmpty()) {
            ByteWriter payload = new ByteWriter();
            TypeFormat.writeTypeSection(payload, module.types());
            writeWhole(SectionId.TYPE, payload);
        }
    }

    private void writeNumber(SectionId id, OptionalInt number) {
        if (number.isPresent()) {
            ByteWriter payload = new ByteWriter();
            payload.u32(number.getAsInt());
            writeWhole(id, payload);
        }
    }

    private void writeVector(SectionId id, int count) {
        if (count > 0) {
            ByteWriter payload = new ByteWriter();
            payload.u32(count);
            for (int index = 0; index < count; index++) {
                writeEntry(payload, id, index);
            }
            writeWhole(id, payload);
        }
    }

    private void writeEntry(ByteWriter payload, SectionId id, int index) {
        switch (id) {
            case IMPORT -> writeImport(payload, module.imports().get(index));
            case FUNCTION -> payload.u32(module.functions().get(index).typeIndex());
            case TABLE -> writeTable(payload, module.tables().get(index));
            case MEMORY -> TypeFormat.writeExternal(payload, module.memories().get(index));
            case TAG -> TypeFormat.writeExternal(payload, module.tags().get(index));
            case GLOBAL -> writeGlobal(payload, module.globals().get(index));
            case EXPORT -> writeExport(payload, module.exports().get(index));
            case ELEMENT ->
                SegmentFormat.writeElement(payload, module.elements().get(index));
            default -> throw new IllegalArgumentException("the " + id + " section is no plain vector");
        }
    }

    private static void writeImport(ByteWriter payload, WasmModule.Import entry) {
        payload.name(entry.module());
        payload.name(entry.name());
        payload.u8(entry.type().kind().ordinal());
        TypeFormat.writeExternal(payload, entry.type());
    }

    private static void writeTable(ByteWriter payload, WasmModule.Table table) {
        Code initializer = table.initializer();
        if (initializer == null) {
            TypeFormat.writeExternal(payload, table.type());
            return;
        }
        payload.u8(ModuleReader.INITIALIZED_TABLE);
        payload.u8(0);
        TypeFormat.writeExternal(payload, table.type());
        payload.bytes(initializer.bytes());
    }

    private static void writeGlobal(ByteWriter payload, WasmModule.Global global) {
        TypeFormat.writeExternal(payload, global.type());
        payload.bytes(global.initializer().bytes());
    }

    private static void writeExport(ByteWriter payload, Export export) {
        payload.name(export.name());
        payload.u8(export.kind().ordinal());
        payload.u32(export.index());
    }

    private void writeBodies() {
        List<WasmModule.Function> functions = module.functions();
        if (functions.isEmpty()) {
            return;
        }
        long size = ByteWriter.unsignedSize(functions.size());
        for (WasmModule.Function function : functions) {
            int length = function.code().bytes().length();
            size += ByteWriter.unsignedSize(length) + (long) length;
        }
        writeHeader(SectionId.CODE, size);
        out.u32(functions.size());
        for (WasmModule.Function function : functions) {
            out.u32(function.code().bytes().length());
            insert(function.code().bytes());
        }
    }

    private void writeData() {
        List<DataSegment> segments = module.data();
        if (segments.isEmpty()) {
            return;
        }
        ByteWriter measured = new ByteWriter();
        long size = ByteWriter.unsignedSize(segments.size());
        for (DataSegment segment : segments) {
            SegmentFormat.writeDataHeader(measured, segment);
            size += segment.bytes().length();
        }
        writeHeader(SectionId.DATA, size + measured.size());
        out.u32(segments.size());
        for (DataSegment segment : segments) {
            SegmentFormat.writeDataHeader(out, segment);
            insert(segment.bytes());
        }
    }

    private void writeCustom(CustomSection custom) {
        ByteWriter name = new ByteWriter();
        name.name(custom.name());
        writeHeader(SectionId.CUSTOM, (long) name.size() + custom.payload().length());
        insert(name.toSlice());
        insert(custom.payload());
    }

    private void writeWhole(SectionId id, ByteWriter payload) {
        writeHeader(id, payload.size());
        insert(payload.toSlice());
    }

    private void writeHeader(SectionId id, long size) {
        out.u8(id.code());
        out.u64(size);
    }

    private void insert(Slice slice) {
        insertions.add(slice);
        insertionPoints.add(out.size());
        insertedSize += slice.length();
    }

    private byte[] join() {
        long size = out.size() + insertedSize;
        ByteWriter.requireRoom(size);
        byte[] frame = out.toSlice().source().bytes();
        ByteBuffer result = ByteBuffer.allocate((int) size);
        int copied = 0;
        for (int i = 0; i < insertions.size(); i++) {
            int point = insertionPoints.getInt(i);
            Slice slice = insertions.get(i);
            result.put(frame, copied, point - copied).put(slice.source().bytes(), slice.start(), slice.length());
            copied = point;
        }
        return result.put(frame, copied, out.size() - copied).array();
    }
}
