package dev.sinter.x64.emit;

/** One function's bytes, before they have a place in the image. */
public final class FunctionCode {
    /** A span is its start, its frame size and its location. */
    static final int SPAN_ROW = 3;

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

    FunctionCode(
            byte[] bytes,
            int alignment,
            int savedRegisters,
            int[] spans,
            int[] references,
            long[] constants,
            int[][] tables) {
        this.bytes = bytes;
        this.alignment = alignment;
        this.savedRegisters = savedRegisters;
        this.spans = spans;
        this.references = references;
        this.constants = constants;
        this.tables = tables;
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
