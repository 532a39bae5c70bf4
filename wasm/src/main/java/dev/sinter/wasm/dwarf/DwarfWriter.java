package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.debug.SourceTable.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.dwarf.Dwarf.Form;
import dev.sinter.wasm.dwarf.Dwarf.Tag;
import dev.sinter.wasm.dwarf.FrameTree.Frame;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Describes finished code in DWARF 4, which every consumer reads. Inlining has mixed the compilers' units, so there is
 * just one. It has an abstract entry for each subprogram, the instances of those, and a line program.
 */
public final class DwarfWriter {
    private static final int VERSION = 4;
    private static final int HEADER_BYTES = 11;
    private static final int INLINED = 1;

    /** A function, and where its body starts in the code section. */
    public record Function(String name, int address, int length, Provenance provenance) {}

    private final SourceTable table;
    private final int addressSize;
    private final Map<String, ByteWriter> sections = new LinkedHashMap<>();
    private final ByteWriter ranges;
    private final ByteWriter strings;
    private final EntryWriter entry;
    private final LineWriter lines;

    /** The unit, after its header. */
    private final ByteWriter entries = new ByteWriter();

    private final Object2IntOpenHashMap<String> stringOffsets = new Object2IntOpenHashMap<>();

    /** The offset of each subprogram's abstract entry. */
    private final Int2IntOpenHashMap origins = new Int2IntOpenHashMap();

    private DwarfWriter(SourceTable table, boolean is64, Map<String, Slice> earlier) {
        this.table = table;
        addressSize = is64 ? Long.BYTES : Integer.BYTES;
        for (String name : List.of(Dwarf.INFO, Dwarf.ABBREVIATIONS, Dwarf.LINES, Dwarf.RANGES, Dwarf.STRINGS)) {
            section(name).bytes(earlier.getOrDefault(name, Slice.EMPTY));
        }
        ranges = section(Dwarf.RANGES);
        strings = section(Dwarf.STRINGS);
        entry = new EntryWriter(section(Dwarf.ABBREVIATIONS), addressSize);
        lines = new LineWriter(table, addressSize);
    }

    /**
     * The sections for those of these functions that have a line; none if no function does.
     *
     * @param earlier sections about other functions, which the new ones of the same names start with
     */
    public static Map<String, Slice> write(
            List<Function> functions, SourceTable table, boolean is64, Map<String, Slice> earlier) {
        List<Function> described = new ArrayList<>();
        for (Function function : functions) {
            if (hasLine(function.provenance, table)) {
                described.add(function);
            }
        }
        return described.isEmpty() ? Map.of() : new DwarfWriter(table, is64, earlier).write(described);
    }

    private static boolean hasLine(Provenance provenance, SourceTable table) {
        for (long location : provenance.locations()) {
            if (table.line(Provenance.position(location)) > 0) {
                return true;
            }
        }
        for (Provenance.Call call : provenance.calls()) {
            if (table.line(Provenance.position(call.caller())) > 0) {
                return true;
            }
        }
        return false;
    }

    private ByteWriter section(String name) {
        sections.putIfAbsent(name, new ByteWriter());
        return Objects.requireNonNull(sections.get(name));
    }

    private Map<String, Slice> write(List<Function> functions) {
        int abbreviations = section(Dwarf.ABBREVIATIONS).size();
        writeRoot(functions);
        for (Function function : functions) {
            Frame root = new FrameTree(table, function.name, function.provenance, function.length).root;
            writeEntries(root, function);
            writeLines(table.declaration(root.subprogram), function);
        }
        entries.u8(0);
        entry.finish();
        lines.finish(section(Dwarf.LINES));

        ByteWriter info = section(Dwarf.INFO);
        startFrame(info, Integer.BYTES + 1 + entries.size());
        info.fixed32(abbreviations);
        info.u8(addressSize);
        info.bytes(entries.toSlice());

        Map<String, Slice> written = new LinkedHashMap<>();
        for (Map.Entry<String, ByteWriter> section : sections.entrySet()) {
            written.put(section.getKey(), section.getValue().toSlice());
        }
        return written;
    }

    private void writeRoot(List<Function> functions) {
        IntArrayList bounds = new IntArrayList();
        for (Function function : functions) {
            bounds.add(function.address);
            bounds.add(function.address + function.length);
        }
        entry.start(Tag.COMPILE_UNIT, true);
        addText(Attribute.PRODUCER, "Sinter");
        addText(Attribute.NAME, "<artificial>");
        entry.add(Attribute.LINE_PROGRAM, Form.SEC_OFFSET, section(Dwarf.LINES).size());
        entry.add(Attribute.LOW_PC, Form.ADDR, 0);
        addRangeList(0, bounds);
        entry.writeTo(entries);
    }

    /** The abstract entries that are new come first, so that no reference points forwards. */
    private void writeEntries(Frame root, Function function) {
        List<Frame> order = preorder(root);
        for (Frame frame : order) {
            declare(frame.subprogram);
        }
        for (int i = 0; i < order.size(); i++) {
            Frame frame = order.get(i);
            writeInstance(frame, i == 0 ? IntArrayList.of(0, function.length) : frame.bounds, function.address);
            int nextDepth = i + 1 < order.size() ? order.get(i + 1).depth : 0;
            for (int depth = frame.depth; depth > nextDepth; depth--) {
                entries.u8(0);
            }
        }
    }

    private static List<Frame> preorder(Frame root) {
        List<Frame> order = new ArrayList<>();
        List<Frame> pending = new ArrayList<>(List.of(root));
        while (!pending.isEmpty()) {
            order.add(pending.removeLast());
            pending.addAll(order.getLast().children.reversed());
        }
        return order;
    }

    private void declare(int subprogram) {
        if (origins.containsKey(subprogram)) {
            return;
        }
        origins.put(subprogram, HEADER_BYTES + entries.size());
        SourceTable.Subprogram declaration = table.declaration(subprogram);
        entry.start(Tag.SUBPROGRAM, false);
        addText(Attribute.NAME, table.text(declaration.name()));
        addText(Attribute.LINKAGE_NAME, table.text(declaration.linkageName()));
        if (declaration.file() != NONE) {
            entry.add(Attribute.DECLARATION_FILE, Form.UDATA, lines.number(declaration.file()));
            entry.add(Attribute.DECLARATION_LINE, Form.UDATA, declaration.line());
        }
        entry.add(Attribute.INLINE, Form.DATA1, INLINED);
        entry.writeTo(entries);
    }

    private void writeInstance(Frame frame, IntArrayList bounds, int address) {
        entry.start(frame.depth == 0 ? Tag.SUBPROGRAM : Tag.INLINED_SUBROUTINE, !frame.children.isEmpty());
        entry.add(Attribute.ABSTRACT_ORIGIN, Form.REF4, origins.get(frame.subprogram));
        if (bounds.size() == 2) {
            entry.add(Attribute.LOW_PC, Form.ADDR, address + bounds.getInt(0));
            entry.add(Attribute.HIGH_PC, Form.DATA4, bounds.getInt(1) - bounds.getInt(0));
        } else {
            addRangeList(address, bounds);
        }
        if (table.line(frame.site) > 0) {
            entry.add(Attribute.CALL_FILE, Form.UDATA, lines.number(table.file(frame.site)));
            entry.add(Attribute.CALL_LINE, Form.UDATA, table.line(frame.site));
            entry.add(Attribute.CALL_COLUMN, Form.UDATA, table.column(frame.site));
        }
        entry.writeTo(entries);
    }

    private void addRangeList(int base, IntArrayList bounds) {
        entry.add(Attribute.RANGES, Form.SEC_OFFSET, ranges.size());
        for (int i = 0; i < bounds.size(); i++) {
            address(ranges, base + bounds.getInt(i), addressSize);
        }
        address(ranges, 0, addressSize);
        address(ranges, 0, addressSize);
    }

    private void addText(int attribute, String text) {
        if (text.isEmpty()) {
            return;
        }
        if (!stringOffsets.containsKey(text)) {
            stringOffsets.put(text, strings.size());
            text(strings, text);
        }
        entry.add(attribute, Form.STRP, stringOffsets.getInt(text));
    }

    /** The locals, and whatever else precedes the first stretch, have the line that declares the function. */
    private void writeLines(SourceTable.Subprogram declaration, Function function) {
        lines.startSequence(function.address);
        lines.row(0, declaration.file(), declaration.file() == NONE ? 0 : declaration.line(), 0);
        lines.endPrologue();
        int[] offsets = function.provenance.offsets();
        for (int stretch = 0; stretch < offsets.length; stretch++) {
            int place = Provenance.position(function.provenance.locations()[stretch]);
            lines.row(offsets[stretch], table.file(place), table.line(place), table.column(place));
        }
        lines.endSequence(function.length);
    }

    /** Starts a unit or a line program that has so many bytes after its version. */
    static void startFrame(ByteWriter out, int length) {
        out.fixed32(Short.BYTES + length);
        out.u8(VERSION);
        out.u8(0);
    }

    static void address(ByteWriter out, int address, int size) {
        if (size == Long.BYTES) {
            out.fixed64(address);
        } else {
            out.fixed32(address);
        }
    }

    /** A name from a name section may hold the zero that would end it here. */
    static void text(ByteWriter out, String text) {
        out.bytes(Slice.of(text.replace('\0', '?').getBytes(UTF_8)));
        out.u8(0);
    }
}
