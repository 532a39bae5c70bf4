package dev.sinter.x64.emit;

import dev.sinter.wasm.io.ByteWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * The places in a function whose size depends on the rest of it: jumps, and the padding before loops.
 *
 * <p>Each gap starts at its largest size and only ever shrinks, so a jump that once reaches its label with one byte
 * always will. Shrinking may thus stop at any time, and a fixed number of passes keeps it linear.
 */
final class Gaps {
    /** The kind of an unconditional jump. That of a conditional one is the condition's code. */
    static final int ALWAYS = -1;

    static final int CACHE_LINE = 64;

    private static final int PADDING = -2;
    private static final int MOST_PADDING = 31;
    private static final int SHORT_JUMP = 2;
    private static final int PASSES = 4;

    /** The no-operations that the processor's manual recommends, from one byte long to ten. */
    private static final byte[][] NOPS = {
        hex("90"),
        hex("6690"),
        hex("0f1f00"),
        hex("0f1f4000"),
        hex("0f1f440000"),
        hex("660f1f440000"),
        hex("0f1f8000000000"),
        hex("0f1f840000000000"),
        hex("660f1f840000000000"),
        hex("66660f1f840000000000")
    };

    private final ByteWriter draft;

    private int count;
    private int[] kinds = new int[16];
    private int[] labels = new int[16];
    private int[] starts = new int[16];
    private boolean hasPadding;

    // For each label, its position in the draft and the number of gaps before it.
    private final IntArrayList labelStarts = new IntArrayList();
    private final IntArrayList labelGaps = new IntArrayList();

    private int[] sizes = {};

    /** By how much the gaps before each have shrunk. */
    private int[] savings = {};

    Gaps(ByteWriter draft) {
        this.draft = draft;
    }

    int newLabel() {
        labelStarts.add(-1);
        labelGaps.add(-1);
        return labelGaps.size() - 1;
    }

    void bind(int label) {
        labelStarts.set(label, draft.size());
        labelGaps.set(label, count);
    }

    void addJump(int kind, int label) {
        if (count == kinds.length) {
            kinds = Arrays.copyOf(kinds, 2 * count);
            labels = Arrays.copyOf(labels, 2 * count);
            starts = Arrays.copyOf(starts, 2 * count);
        }
        kinds[count] = kind;
        labels[count] = label;
        starts[count] = draft.size();
        for (int i = largestSize(count++); i > 0; i--) {
            draft.u8(0);
        }
    }

    /** Leaves room to move the code up to a label to the start of a cache line. No other padding may lie within it. */
    void addPadding(int end) {
        addJump(PADDING, end);
        hasPadding = true;
    }

    boolean hasPadding() {
        return hasPadding;
    }

    private int largestSize(int gap) {
        return kinds[gap] == PADDING ? MOST_PADDING : kinds[gap] == ALWAYS ? 5 : 6;
    }

    /** Settles every size, and returns the final code. */
    byte[] close() {
        sizes = new int[count];
        savings = new int[count + 1];
        for (int gap = 0; gap < count; gap++) {
            sizes[gap] = largestSize(gap);
        }
        for (int pass = 0; pass < PASSES && shortenJumps(); pass++) {
            sumSavings();
        }
        if (hasPadding) {
            trimPadding();
            sumSavings();
        }
        return write();
    }

    private boolean shortenJumps() {
        boolean hasChanged = false;
        for (int gap = 0; gap < count; gap++) {
            if (kinds[gap] != PADDING && sizes[gap] > SHORT_JUMP) {
                boolean isBackward = labelGaps.getInt(labels[gap]) <= gap;
                int distance = distance(gap) + (isBackward ? sizes[gap] - SHORT_JUMP : 0);
                if (distance == (byte) distance) {
                    sizes[gap] = SHORT_JUMP;
                    hasChanged = true;
                }
            }
        }
        return hasChanged;
    }

    /** Pads a loop only where that spares it a cache line. */
    private void trimPadding() {
        int trimmed = 0;
        for (int gap = 0; gap < count; gap++) {
            if (kinds[gap] == PADDING) {
                int toNextLine = -(starts[gap] - savings[gap] - trimmed) & CACHE_LINE - 1;
                int inLastLine = (distance(gap) - 1) % CACHE_LINE + 1;
                sizes[gap] = toNextLine < inLastLine && toNextLine <= MOST_PADDING ? toNextLine : 0;
                trimmed += MOST_PADDING - sizes[gap];
            }
        }
    }

    private void sumSavings() {
        for (int gap = 0; gap < count; gap++) {
            savings[gap + 1] = savings[gap] + largestSize(gap) - sizes[gap];
        }
    }

    /** From the end of a gap to its label. */
    private int distance(int gap) {
        return offsetOf(labels[gap]) - (starts[gap] + largestSize(gap) - savings[gap + 1]);
    }

    int offsetOf(int label) {
        return labelStarts.getInt(label) - savings[labelGaps.getInt(label)];
    }

    /** Turns the first column of some rows from ascending positions in the draft into offsets in the final code. */
    int[] relocate(int[] rows, int width) {
        int gap = 0;
        for (int row = 0; row < rows.length; row += width) {
            while (gap < count && starts[gap] < rows[row]) {
                gap++;
            }
            rows[row] -= savings[gap];
        }
        return rows;
    }

    private byte[] write() {
        byte[] bytes = draft.toArray();
        ByteWriter code = new ByteWriter(bytes.length - savings[count]);
        int copied = 0;
        for (int gap = 0; gap < count; gap++) {
            code.bytes(bytes, copied, starts[gap]);
            copied = starts[gap] + largestSize(gap);
            if (kinds[gap] == PADDING) {
                writeNops(code, sizes[gap]);
            } else {
                writeJump(code, gap);
            }
        }
        code.bytes(bytes, copied, bytes.length);
        return code.toArray();
    }

    private void writeJump(ByteWriter code, int gap) {
        if (sizes[gap] == SHORT_JUMP) {
            code.u8(kinds[gap] == ALWAYS ? 0xeb : 0x70 + kinds[gap]);
            code.u8(distance(gap));
            return;
        }
        if (kinds[gap] == ALWAYS) {
            code.u8(Encodings.JMP.opcode());
        } else {
            code.u8(0x0f);
            code.u8(0x80 + kinds[gap]);
        }
        code.fixed32(distance(gap));
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    private static void writeNops(ByteWriter code, int bytes) {
        for (int rest = bytes; rest > 0; rest -= NOPS.length) {
            byte[] nop = NOPS[Math.min(rest, NOPS.length) - 1];
            code.bytes(nop, 0, nop.length);
        }
    }
}
