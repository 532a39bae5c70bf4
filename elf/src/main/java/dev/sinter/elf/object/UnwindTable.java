package dev.sinter.elf.object;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.image.Spans;
import dev.sinter.x64.image.Symbol;
import java.util.List;

/**
 * The content of {@code .eh_frame}: for each instruction, where the caller's stack pointer (the canonical frame
 * address), return address and registers are. A register counts as saved wherever the frame reaches down to its place,
 * so the rules are exact in prologues and in any number of epilogues.
 */
final class UnwindTable {
    private static final int ADVANCE = 0x40;
    private static final int SAVED_AT = 0x80;
    private static final int RESTORE = 0xc0;
    private static final int NOP = 0x00;
    private static final int ADVANCE_1 = 0x02;
    private static final int ADVANCE_2 = 0x03;
    private static final int ADVANCE_4 = 0x04;
    private static final int UNDEFINED = 0x07;
    private static final int DEFINE_FRAME = 0x0c;
    private static final int DEFINE_FRAME_OFFSET = 0x0e;

    private static final int RELATIVE_SIGNED_4 = 0x1b;

    /** DWARF's number for each integer register, by its encoding. */
    private static final int[] COLUMNS = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};

    private static final int STACK_POINTER = 7;
    private static final int RETURN_ADDRESS = 16;

    private final ByteWriter out = new ByteWriter();
    private final Spans spans;
    private final CodeReferences references;

    private UnwindTable(Spans spans, CodeReferences references) {
        this.spans = spans;
        this.references = references;
    }

    /** The table for these functions, which lie in the code from {@code start} on, where the symbol {@code code} is. */
    static Slice write(Spans spans, List<Symbol> functions, int start, int code, CodeReferences references) {
        UnwindTable table = new UnwindTable(spans, references);
        table.writeCommonEntry();
        for (Symbol symbol : functions) {
            table.writeEntry(symbol, code, symbol.offset() - start);
        }
        return table.out.toSlice();
    }

    /** The state at the start of every function. */
    private void writeCommonEntry() {
        ByteWriter entry = new ByteWriter();
        entry.fixed32(0);
        entry.u8(1);
        // The augmentation "zR" announces one byte of data: how addresses are encoded.
        entry.u8('z');
        entry.u8('R');
        entry.u8(0);
        // The units of code offsets, and of stack offsets.
        entry.u32(1);
        entry.signed(-Long.BYTES);
        entry.u8(RETURN_ADDRESS);
        entry.u32(1);
        entry.u8(RELATIVE_SIGNED_4);
        entry.u8(DEFINE_FRAME);
        entry.u32(STACK_POINTER);
        entry.u32(Long.BYTES);
        entry.u8(SAVED_AT | RETURN_ADDRESS);
        entry.u32(1);
        pad(entry);
        out.fixed32(entry.size());
        out.bytes(entry.toSlice());
    }

    private void writeEntry(Symbol symbol, int code, int offset) {
        ByteWriter rules = new ByteWriter();
        // The length of the augmentation's data.
        rules.u32(0);
        writeRules(rules, symbol);
        pad(rules);
        out.fixed32(3 * Integer.BYTES + rules.size());
        // The distance back to the common entry.
        out.fixed32(out.size());
        references.write(out, code, offset);
        out.fixed32(symbol.size());
        out.bytes(rules.toSlice());
    }

    private void writeRules(ByteWriter rules, Symbol symbol) {
        int[] starts = spans.starts();
        int end = symbol.offset() + symbol.size();
        int position = symbol.offset();
        int frame = 0;
        for (int span = spans.find(position); span < starts.length && starts[span] < end; span++) {
            int next = spans.frameSizes()[span];
            if (next != frame) {
                int start = Math.max(starts[span], position);
                advance(rules, start - position);
                resize(rules, frame, next, symbol.savedRegisters());
                position = start;
                frame = next;
            }
        }
    }

    private static void resize(ByteWriter rules, int before, int after, int savedRegisters) {
        if (before == Spans.OUTERMOST) {
            rules.u8(SAVED_AT | RETURN_ADDRESS);
            rules.u32(1);
        }
        if (after == Spans.OUTERMOST) {
            rules.u8(UNDEFINED);
            rules.u32(RETURN_ADDRESS);
        } else {
            rules.u8(DEFINE_FRAME_OFFSET);
            rules.u32(after + Long.BYTES);
        }
        int pushes = 0;
        for (int rest = savedRegisters; rest != 0; rest &= rest - 1) {
            int column = COLUMNS[Integer.numberOfTrailingZeros(rest)];
            int depth = ++pushes * Long.BYTES;
            if (before < depth && after >= depth) {
                rules.u8(SAVED_AT | column);
                rules.u32(1 + pushes);
            } else if (before >= depth && after < depth) {
                rules.u8(RESTORE | column);
            }
        }
    }

    private static void advance(ByteWriter rules, int bytes) {
        if (bytes < 1 << 6) {
            rules.u8(ADVANCE | bytes);
        } else if (bytes < 1 << Byte.SIZE) {
            rules.u8(ADVANCE_1);
            rules.u8(bytes);
        } else if (bytes < 1 << Short.SIZE) {
            rules.u8(ADVANCE_2);
            rules.u8(bytes);
            rules.u8(bytes >> Byte.SIZE);
        } else {
            rules.u8(ADVANCE_4);
            rules.fixed32(bytes);
        }
    }

    private static void pad(ByteWriter entry) {
        while (entry.size() % Integer.BYTES != 0) {
            entry.u8(NOP);
        }
    }
}
