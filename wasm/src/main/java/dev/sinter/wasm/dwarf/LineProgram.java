package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.debug.SourceTable.NONE;
import static dev.sinter.wasm.dwarf.DwarfSections.fixed;
import static dev.sinter.wasm.dwarf.DwarfSections.take;

import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.dwarf.Dwarf.Line;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.List;

/** A unit's table of files, and the program that gives each of its addresses a line. */
final class LineProgram {
    /** Takes the code between two addresses. The file is a word. */
    interface RowListener {
        void add(int start, int end, int file, int line, int column);
    }

    // What a field of a folder or file holds, in DWARF 5.
    private static final int PATH = 1;
    private static final int FOLDER_INDEX = 2;

    private static final int UNASKED = NONE - 1;

    private static final class File {
        String path = "";
        long folder;
        int word = UNASKED;
    }

    private final Unit unit;
    private final SourceTable table;
    private final Framed frame;
    private final List<File> folders = new ArrayList<>();
    private final List<File> files = new ArrayList<>();
    private final int instructionSize;
    private final int lineBase;
    private final int lineRange;

    /** By standard opcode, from 1. */
    private final byte[] operandCounts;

    private final Slice program;

    // The registers.
    private long address;
    private long file = 1;
    private int line = 1;
    private int column;

    /** Whether the address that was last set is that of code which is still there. */
    private boolean isLive;

    // The row that has yet to end. It starts at 0 if there is none.
    private int rowStart;
    private int rowFile;
    private int rowLine;
    private int rowColumn;

    LineProgram(Unit unit, SourceTable table) {
        this.unit = unit;
        this.table = table;
        frame = Framed.read(unit.sections.at(Dwarf.LINES, unit.root.value(Attribute.LINE_PROGRAM), unit.place));
        ByteReader whole = frame.open();
        unit.sections.spendOnTable(whole.remaining(), whole);
        whole.slice(frame.version() < 5 ? 0 : 2); // The sizes of an address and of a segment.
        ByteReader in = take(whole, fixed(whole, frame.offsetSize())).reader();
        program = whole.rest();
        instructionSize = in.u8();
        in.slice(frame.version() < 4 ? 1 : 2); // The operations in an instruction, and whether rows are statements.
        lineBase = (byte) in.u8();
        lineRange = in.u8();
        if (lineRange == 0) {
            throw in.error("a line program's range of lines is 0");
        }
        operandCounts = in.slice(in.u8() - 1).toArray();
        if (frame.version() < 5) {
            readLists(in);
        } else {
            readTable(in, folders);
            readTable(in, files);
        }
    }

    /** These count from 1. Folder 0 is the unit's, and there is no file 0. */
    private void readLists(ByteReader in) {
        folders.add(new File());
        while (in.peek() != 0) {
            folders.add(new File());
            folders.getLast().path = unit.sections.text(in);
        }
        in.u8();
        files.add(new File());
        while (in.peek() != 0) {
            readFile(in);
        }
    }

    private void readFile(ByteReader in) {
        File added = new File();
        added.path = unit.sections.text(in);
        added.folder = in.u64();
        in.u64(); // Its time,
        in.u64(); // and its size.
        files.add(added);
    }

    private void readTable(ByteReader in, List<File> rows) {
        int[] contents = new int[in.u8()];
        int[] forms = new int[contents.length];
        for (int field = 0; field < forms.length; field++) {
            contents[field] = in.u32();
            forms[field] = in.u32();
        }
        for (int count = in.count(); count > 0; count--) {
            unit.sections.spend(1 + forms.length, in);
            File row = new File();
            for (int field = 0; field < forms.length; field++) {
                long value = unit.readValue(in, forms[field], frame.offsetSize());
                if (contents[field] == PATH) {
                    row.path = unit.text(forms[field], value, in.source());
                } else if (contents[field] == FOLDER_INDEX) {
                    row.folder = value;
                }
            }
            rows.add(row);
        }
    }

    /** The word for a file's whole path, or NONE if there is no such file. */
    int file(long index) {
        if (index < 0 || index >= files.size()) {
            return NONE;
        }
        File asked = files.get((int) index);
        if (asked.word == UNASKED) {
            String path = asked.folder > 0 && asked.folder < folders.size()
                    ? SourceTable.join(folders.get((int) asked.folder).path, asked.path)
                    : asked.path;
            unit.sections.spend(path.length() / Long.BYTES, unit.place);
            asked.word = table.addPath(unit.text(unit.root, Attribute.FOLDER), path);
        }
        return asked.word;
    }

    void run(RowListener rows) {
        int firstSpecial = operandCounts.length + 1;
        for (ByteReader in = program.reader(); in.hasMore(); ) {
            int opcode = in.u8();
            if (opcode >= firstSpecial) {
                advance((opcode - firstSpecial) / lineRange);
                line += lineBase + (opcode - firstSpecial) % lineRange;
                startRow(rows);
                continue;
            }
            switch (opcode) {
                case Line.EXTENDED -> runExtended(in.sized().reader(), rows);
                case Line.COPY -> startRow(rows);
                case Line.ADVANCE_PC -> advance(in.u64());
                case Line.ADVANCE_LINE -> line += (int) in.s64();
                case Line.SET_FILE -> file = in.u64();
                case Line.SET_COLUMN -> column = (int) in.u64();
                case Line.CONST_ADD_PC -> advance((Line.LAST_SPECIAL - firstSpecial) / lineRange);
                case Line.FIXED_ADVANCE_PC -> address += fixed(in, Short.BYTES);
                default -> {
                    for (int operand = 0; operand < Byte.toUnsignedInt(operandCounts[opcode - 1]); operand++) {
                        in.u64();
                    }
                }
            }
        }
    }

    private void advance(long instructions) {
        address += instructions * instructionSize;
    }

    private void runExtended(ByteReader in, RowListener rows) {
        switch (in.u8()) {
            case Line.END_SEQUENCE -> {
                endRow(rows);
                isLive = false;
                file = 1;
                line = 1;
                column = 0;
            }
            case Line.SET_ADDRESS -> {
                address = fixed(in, Math.min(in.remaining(), Long.BYTES));
                isLive = unit.sections.isInCode(address);
            }
            case Line.DEFINE_FILE -> readFile(in);
            default -> {}
        }
    }

    private void startRow(RowListener rows) {
        endRow(rows);
        if (isInCode()) {
            rowStart = (int) address;
            rowFile = file(file);
            rowLine = line;
            rowColumn = column;
        }
    }

    private void endRow(RowListener rows) {
        if (rowStart != 0 && isInCode()) {
            rows.add(rowStart, (int) address, rowFile, rowLine, rowColumn);
        }
        rowStart = 0;
    }

    private boolean isInCode() {
        return isLive && unit.sections.isInCode(address);
    }
}
