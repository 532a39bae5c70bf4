package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.debug.SourceTable.NONE;

import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf.Line;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;

/** Writes a line program of DWARF 4, with a sequence for each function. */
final class LineWriter {
    private static final int LINE_BASE = -5;
    private static final int LINE_RANGE = 14;
    private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    private static final int FIRST_SPECIAL = OPERAND_COUNTS.length + 1;

    private final SourceTable table;
    private final int addressSize;
    private final ByteWriter out = new ByteWriter();

    /** By word, from 1. */
    private final Int2IntLinkedOpenHashMap files = new Int2IntLinkedOpenHashMap();

    // The registers. The address counts from the function's start, and is NONE before its first row.
    private int offset;
    private int file;
    private int line;
    private int column;

    LineWriter(SourceTable table, int addressSize) {
        this.table = table;
        this.addressSize = addressSize;
    }

    /** The number by which entries and rows name the file that has this word. */
    int number(int word) {
        files.putIfAbsent(word, files.size() + 1);
        return files.get(word);
    }

    void startSequence(int address) {
        extended(Line.SET_ADDRESS, addressSize);
        DwarfWriter.address(out, address, addressSize);
        offset = NONE;
        file = 1;
        line = 1;
        column = 0;
    }

    void endPrologue() {
        out.u8(Line.SET_PROLOGUE_END);
    }

    /** Adds a row, unless it would say what the last one does. Without a line, the file is NONE. */
    void row(int newOffset, int word, int newLine, int newColumn) {
        int newFile = word == NONE ? file : number(word);
        if (offset != NONE && newFile == file && newLine == line && newColumn == column) {
            return;
        }
        file = set(Line.SET_FILE, file, newFile);
        column = set(Line.SET_COLUMN, column, newColumn);
        int lines = newLine - line;
        if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
            out.u8(Line.ADVANCE_LINE);
            out.signed(lines);
            lines = 0;
        }
        int special = FIRST_SPECIAL + lines - LINE_BASE;
        int bytes = newOffset - Math.max(offset, 0);
        if (bytes > (Line.LAST_SPECIAL - special) / LINE_RANGE) {
            set(Line.ADVANCE_PC, 0, bytes);
            bytes = 0;
        }
        out.u8(special + LINE_RANGE * bytes);
        offset = newOffset;
        line = newLine;
    }

    void endSequence(int length) {
        set(Line.ADVANCE_PC, 0, length - offset);
        extended(Line.END_SEQUENCE, 0);
    }

    private int set(int opcode, int old, int value) {
        if (value != old) {
            out.u8(opcode);
            out.u32(value);
        }
        return value;
    }

    private void extended(int opcode, int operandBytes) {
        out.u8(Line.EXTENDED);
        out.u32(1 + operandBytes);
        out.u8(opcode);
    }

    /** Adds the program, after its header, to a section. */
    void finish(ByteWriter section) {
        ByteWriter header = new ByteWriter();
        header.u8(1); // The least size of an instruction,
        header.u8(1); // the operations in one,
        header.u8(1); // and that rows are statements.
        header.u8(LINE_BASE);
        header.u8(LINE_RANGE);
        header.u8(FIRST_SPECIAL);
        header.bytes(Slice.of(OPERAND_COUNTS));
        writeFiles(header);

        DwarfWriter.startFrame(section, Integer.BYTES + header.size() + out.size());
        section.fixed32(header.size());
        section.bytes(header.toSlice());
        section.bytes(out.toSlice());
    }

    private void writeFiles(ByteWriter header) {
        Object2IntLinkedOpenHashMap<String> folders = new Object2IntLinkedOpenHashMap<>();
        ByteWriter names = new ByteWriter();
        for (int word : files.keySet().toIntArray()) {
            String path = table.text(word);
            int slash = path.lastIndexOf('/');
            // An empty folder or name would end its list.
            boolean hasFolder = slash > 0 && slash < path.length() - 1;
            String folder = hasFolder ? path.substring(0, slash) : "";
            if (hasFolder && !folders.containsKey(folder)) {
                folders.put(folder, folders.size() + 1);
                DwarfWriter.text(header, folder);
            }
            DwarfWriter.text(names, hasFolder ? path.substring(slash + 1) : path);
            names.u32(folders.getInt(folder));
            names.u8(0); // Its time,
            names.u8(0); // and its size.
        }
        header.u8(0);
        header.bytes(names.toSlice());
        header.u8(0);
    }
}
