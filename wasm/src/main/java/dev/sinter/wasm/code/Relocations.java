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

    /** These and the others, which have other sites, in one list. */
    Relocations mergedWith(Relocations others) {
        Relocations merged = new Relocations(count + others.count);
        for (int mine = 0, theirs = 0; mine < count || theirs < others.count; ) {
            boolean isMine = theirs == others.count || (mine < count && offsets[mine] < others.offsets[theirs]);
            Relocations from = isMine ? this : others;
            int i = isMine ? mine++ : theirs++;
            merged.add(from.offsets[i], from.type(i), from.targets[i], from.addends[i]);
        }
        return merged;
    }

    /** The same sites with other targets. The lists share their arrays, so nothing may be added to either. */
    public Relocations withTargets(int[] newTargets) {
        Relocations retargeted = new Relocations(0);
        retargeted.offsets = offsets;
        retargeted.types = types;
        retargeted.targets = newTargets;
        retargeted.addends = addends;
        retargeted.count = count;
        return retargeted;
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

    /** Whether any stands for a place inside a function. The offset of its start stays true when code moves; that does not. */
    public boolean pointsIntoCode() {
        for (int i = 0; i < count; i++) {
            if (type(i).value() == RelocationType.Value.CODE_OFFSET && addends[i] != 0) {
                return true;
            }
        }
        return false;
    }
}
