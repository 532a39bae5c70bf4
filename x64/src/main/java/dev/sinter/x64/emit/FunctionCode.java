package dev.sinter.x64.emit;

import dev.sinter.x64.image.Instruments.Sled;
import java.util.List;

/** One function's bytes, before they have a place in the image. */
public final class FunctionCode {
    /** A span is its start, its frame size and the two halves of its location. */
    static final int SPAN_ROW = 4;

    final byte[] bytes;
    final int alignment;
    final int savedRegisters;
    final int[] spans;

    /** As {@link Encoder#references} has them. */
    final int[] references;

    /** The low and the high half of each constant that a reference may name. */
    final long[] constants;

    /** The offsets that each jump table leads to. */
    final int[][] tables;

    /** The return address and the landing of each call that has one, as offsets. */
    final int[] landings;

    /** Their offsets count from the function's start. */
    final List<Sled> sleds;

    FunctionCode(
            byte[] bytes,
            int alignment,
            int savedRegisters,
            int[] spans,
            int[] references,
            long[] constants,
            int[][] tables,
            int[] landings,
            List<Sled> sleds) {
        this.bytes = bytes;
        this.alignment = alignment;
        this.savedRegisters = savedRegisters;
        this.spans = spans;
        this.references = references;
        this.constants = constants;
        this.tables = tables;
        this.landings = landings;
        this.sleds = sleds;
    }

    /** About how many bytes of an image it takes, with its jump tables. */
    int size() {
        int size = bytes.length + alignment / 2;
        for (int[] table : tables) {
            size += Integer.BYTES * table.length;
        }
        return size;
    }
}
