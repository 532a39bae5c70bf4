package dev.sinter.x64.expand;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;

/** An image's data: the bytes of the data segments, the items of the element segments, and a table of placements. */
final class Segments {
    /**
     * An item says where in the context a reference comes from. It is 0 for null, a descriptor's offset, or with {@link
     * #IN_CELL} the offset of a cell that holds the reference and no longer changes.
     */
    static final int ITEM_BYTES = 4;

    static final int IN_CELL = 1;

    /** Each data segment has a placement: its {@link #constantAddress} in 8 bytes, its start and length in 4 each. */
    static final int PLACEMENT_BYTES = 16;

    static final int ADDRESS = 0;
    static final int START = 8;
    static final int LENGTH = 12;

    /** The address of a segment that is not active, or whose place is computed. */
    static final long NOT_CONSTANT = -1;

    private final Program program;
    private final Layout layout;
    private final int[] dataStarts;
    private final long[] addresses;
    private final int[] itemStarts;
    private final int placements;
    private final byte[] bytes;

    Segments(Program program, Layout layout) {
        this.program = program;
        this.layout = layout;
        dataStarts = new int[program.dataSegmentCount()];
        addresses = new long[dataStarts.length];
        itemStarts = new int[program.elementSegmentCount()];
        ByteWriter out = new ByteWriter();
        int importCount = program.importedFunctionCount();
        for (int segment = 0; segment < itemStarts.length; segment++) {
            itemStarts[segment] = out.size();
            writeItems(program.elementSegments().get(segment), importCount, out);
        }
        placements = out.size();
        writeData(out);
        bytes = out.toArray();
    }

    private void writeItems(ElementSegment segment, int importCount, ByteWriter out) {
        if (segment.mode() == SegmentMode.Inactive.DECLARED) {
            return;
        }
        if (segment.items() instanceof ElementSegment.Functions functions) {
            for (int function : functions.indices()) {
                out.fixed32(item(function, importCount));
            }
            return;
        }
        for (Code expression : ((ElementSegment.Expressions) segment.items()).expressions()) {
            InstructionReader in = new InstructionReader(expression);
            out.fixed32(
                    switch (in.next()) {
                        case REF_FUNC -> item(in.index(), importCount);
                        case GLOBAL_GET -> layout.globalValue(in.index()) | IN_CELL;
                        default -> 0;
                    });
        }
    }

    private int item(int function, int importCount) {
        return function < importCount ? layout.importCell(function) | IN_CELL : layout.descriptor(function);
    }

    private void writeData(ByteWriter out) {
        int start = placements + PLACEMENT_BYTES * dataStarts.length;
        for (int index = 0; index < dataStarts.length; index++) {
            DataSegment segment = program.dataSegments().get(index);
            dataStarts[index] = start;
            addresses[index] = addressOf(segment.mode());
            out.fixed64(addresses[index]);
            out.fixed32(start);
            out.fixed32(segment.bytes().length());
            start += segment.bytes().length();
        }
        for (DataSegment segment : program.dataSegments()) {
            out.bytes(segment.bytes());
        }
    }

    private static long addressOf(SegmentMode mode) {
        if (!(mode instanceof SegmentMode.Active active)) {
            return NOT_CONSTANT;
        }
        InstructionReader in = new InstructionReader(active.offset());
        Opcode opcode = in.next();
        long bits = opcode == Opcode.I32_CONST ? Integer.toUnsignedLong((int) in.bits()) : in.bits();
        return opcode.has(Traits.CONSTANT) && in.next() == Opcode.END ? bits : NOT_CONSTANT;
    }

    byte[] bytes() {
        return bytes;
    }

    int dataStart(int segment) {
        return dataStarts[segment];
    }

    /** Where in its memory a data segment goes, or {@link #NOT_CONSTANT}. */
    long constantAddress(int segment) {
        return addresses[segment];
    }

    int placement(int segment) {
        return placements + PLACEMENT_BYTES * segment;
    }

    int itemStart(int segment) {
        return itemStarts[segment];
    }
}
