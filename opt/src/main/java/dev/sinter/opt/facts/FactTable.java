package dev.sinter.opt.facts;

import dev.sinter.rules.Transfers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.List;

/**
 * Rows of facts about integers, with the operations that the rule files define on them. A row does not record the type
 * of its value, which is i32 or i64. Words of 32 bits are sign-extended, which keeps both of their orders.
 */
public final class FactTable {
    static final Transfers TRANSFERS = new StandardTransfers();
    static final List<String> COMPONENTS = List.of(TRANSFERS.components().split(" "));

    private static final int WIDTH = COMPONENTS.size();
    private static final int UMIN = COMPONENTS.indexOf("umin");
    private static final int UMAX = COMPONENTS.indexOf("umax");
    private static final int ZEROS = COMPONENTS.indexOf("zeros");

    /** {@link Transfers#operandsRead} for each opcode. */
    private static final byte[] OPERANDS_READ = new byte[Opcode.count()];

    static {
        for (int ordinal = 0; ordinal < OPERANDS_READ.length; ordinal++) {
            OPERANDS_READ[ordinal] = (byte) TRANSFERS.operandsRead(ordinal);
        }
    }

    private long[] words = new long[32 * WIDTH];
    private int end;
    private final int narrowTop = allocate();
    private final int wideTop = allocate();

    FactTable() {
        TRANSFERS.top(words, ValueType.I32, narrowTop);
        TRANSFERS.top(words, ValueType.I64, wideTop);
    }

    public static boolean describes(int type) {
        return type == ValueType.I32 || type == ValueType.I64;
    }

    /** Whether the facts of an operation's result depend on those of an operand. */
    public static boolean reads(Opcode opcode, int operand) {
        return operand < Byte.SIZE && (operandsRead(opcode) >> operand & 1) != 0;
    }

    /** A bit for each operand that it {@link #reads}. */
    static int operandsRead(Opcode opcode) {
        return Math.max(0, OPERANDS_READ[opcode.ordinal()]);
    }

    /** Whether nothing is ever known of an operation's result. */
    static boolean isOpaque(Opcode opcode) {
        return OPERANDS_READ[opcode.ordinal()] < 0 && opcode != Opcode.I32_CONST && opcode != Opcode.I64_CONST;
    }

    public long get(int row, int component) {
        return words[row + component];
    }

    public long umin(int row) {
        return words[row + UMIN];
    }

    public long umax(int row) {
        return words[row + UMAX];
    }

    /** The bits that are known to be clear. */
    public long zeros(int row) {
        return words[row + ZEROS];
    }

    /** Whether the value can only be its {@link #umin}. */
    public boolean isExact(int row) {
        return umin(row) == umax(row);
    }

    /** The row that all unknown values of a type share, and that must not be changed. */
    public int top(int type) {
        return type == ValueType.I32 ? narrowTop : wideTop;
    }

    boolean isTop(int type, int row) {
        return areEqual(row, top(type));
    }

    int exactly(int type, long bits) {
        int row = allocate();
        TRANSFERS.exactly(words, type, row, bits);
        return row;
    }

    /** The row for an operation's result, given the rows of the operands that it {@link #reads}. */
    public int result(Opcode opcode, int type, long immediate, int a, int b, int c) {
        if (opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST) {
            return exactly(type, immediate);
        }
        if (isOpaque(opcode)) {
            return top(type);
        }
        int row = copy(top(type));
        TRANSFERS.transfer(words, type, row, opcode.ordinal(), a, b, c);
        reduce(type, row);
        return row;
    }

    int copy(int from) {
        int row = allocate();
        assign(row, from);
        return row;
    }

    void assign(int row, int from) {
        System.arraycopy(words, from, words, row, WIDTH);
    }

    boolean areEqual(int row, int other) {
        for (int i = 0; i < WIDTH; i++) {
            if (words[row + i] != words[other + i]) {
                return false;
            }
        }
        return true;
    }

    void meet(int type, int row, int other) {
        TRANSFERS.meet(words, type, row, other);
    }

    void widen(int type, int row, int newer) {
        TRANSFERS.widen(words, type, row, newer);
    }

    void both(int type, int row, int other) {
        TRANSFERS.both(words, type, row, other);
    }

    void reduce(int type, int row) {
        TRANSFERS.reduce(words, type, row);
    }

    void assume(int type, int row, Opcode comparison, int other) {
        TRANSFERS.assume(words, type, row, comparison.ordinal(), other);
    }

    /** A point to come back to with {@link #release}. */
    int mark() {
        return end;
    }

    /** Gives up every row that has been made since the mark. */
    void release(int mark) {
        end = mark;
    }

    /** A new row, with any contents. */
    int allocate() {
        if (end == words.length) {
            words = Arrays.copyOf(words, 2 * end);
        }
        end += WIDTH;
        return end - WIDTH;
    }
}
