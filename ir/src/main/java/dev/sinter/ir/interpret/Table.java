package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Trap;
import dev.sinter.wasm.type.TableType;
import java.util.Arrays;

/** A table of one or more instances. It holds references as {@link Interpreter} encodes them. Indices are unsigned. */
public final class Table implements External {
    private static final int MAX_SIZE = 10_000_000;

    private final TableType type;
    private long[] elements;

    /** A table full of null references. */
    public Table(TableType type) {
        this.type = type;
        elements = new long[Sizes.initial(type.limits(), MAX_SIZE, "table elements")];
    }

    public TableType type() {
        return type;
    }

    public int size() {
        return elements.length;
    }

    /** The size before, or -1. */
    long grow(long reference, long increase) {
        int before = elements.length;
        if (!Sizes.canGrow(before, increase, type.limits(), MAX_SIZE)) {
            return Sizes.GROWTH_FAILED;
        }
        elements = Arrays.copyOf(elements, before + (int) increase);
        fill(before, reference, increase);
        return before;
    }

    public long get(long index) {
        check(elements, index, 1);
        return elements[(int) index];
    }

    void fill(long index, long reference, long length) {
        check(elements, index, length);
        Arrays.fill(elements, (int) index, (int) (index + length), reference);
    }

    void copy(long index, Table source, long from, long length) {
        initialize(index, source.elements, from, length);
    }

    void initialize(long index, long[] references, long from, long length) {
        check(elements, index, length);
        check(references, from, length);
        System.arraycopy(references, (int) from, elements, (int) index, (int) length);
    }

    private static void check(long[] references, long index, long length) {
        Sizes.checkRange(index, length, references.length, Trap.Kind.TABLE_BOUNDS);
    }
}
