package dev.sinter.wasm.code;

import java.util.Arrays;

/**
 * The places in some bytes that stand for symbols, by rising offset from the start of those bytes. In a program, a
 * target is an index in the space that the type's value implies; a data address targets a data symbol.
 */
public final class Relocations {
    /** No relocations; nothing may be added. */
    public static final Relocations NONE = new Relocations(0);

    private int[] offsets;
    private byte[] types;
    private int[] targets;
    private long[] addends;
    private int count;

    public Relocations(int expectedCount) {
        offsets = new int[expectedCount];
        types = new byte[expectedCount];
        targets = new int[expectedCount];
        addends = new long[expectedCount];
    }

    public void add(int offset, RelocationType type, int target, long addend) {
        if (count == offsets.length) {
            int capacity = 2 * count + 4;
            offsets = Arrays.copyOf(offsets, capacity);
            types = Arrays.copyOf(types, capacity);
            targets = Arrays.copyOf(targets, capacity);
            addends = Arrays.copyOf(addends, capacity);
        }
        offsets[count] = offset;
        types[count] = (byte) type.ordinal();
        targets[count] = target;
        addends[count++] = addend;
    }

    public int count() {
        return count;
    }

    public int offset(int relocation) {
        return offsets[relocation];
    }

    public RelocationType type(int relocation) {
        return RelocationType.ofCode(types[relocation]);
    }

    public int target(int relocation) {
        return targets[relocation];
    }

    public long addend(int relocation) {
        return addends[relocation];
    }
}
