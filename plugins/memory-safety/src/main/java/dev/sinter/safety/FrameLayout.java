package dev.sinter.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The variables of a frame, from its bottom up, and the guards between them. To an object file, its frame is one variable. */
final class FrameLayout {
    record Variable(long offset, long size) {}

    static final int GUARD = 32;
    static final int ALIGNMENT = 16;

    private final List<Variable> guards = new ArrayList<>();

    private final List<Variable> guarded = new ArrayList<>();
    private final boolean hasSlots;
    private long size;
    private long growth = 1;

    FrameLayout(boolean hasSlots) {
        this.hasSlots = hasSlots;
    }

    /** Adds a variable directly above what is there, and returns its offset. */
    long place(long bytes, long alignment) {
        long offset = alignUp(size, alignment);
        size = offset + bytes;
        return offset;
    }

    /** The same, with a guard below. */
    long placeGuarded(long bytes, long alignment) {
        guard(alignment);
        guarded.add(new Variable(size, bytes));
        return place(bytes, 1);
    }

    /** Marks the top of something whose bottom is not known, so that it gets a guard above. */
    void markTop() {
        guarded.add(new Variable(size, 0));
    }

    /** Ends the frame, with a guard if there is a variable to guard. */
    void close() {
        if (guarded.isEmpty()) {
            size = alignUp(size, ALIGNMENT);
        } else {
            guard(ALIGNMENT);
        }
    }

    private void guard(long alignment) {
        long end = alignUp(size + GUARD, alignment);
        guards.add(new Variable(size, end - size));
        size = end;
    }

    private static long alignUp(long offset, long alignment) {
        return (offset + alignment - 1) & -alignment;
    }

    long size() {
        return size;
    }

    /** How many times as much stack its function takes as it would have. */
    long growth() {
        return growth;
    }

    void setGrowth(long growth) {
        this.growth = growth;
    }

    boolean hasSlots() {
        return hasSlots;
    }

    List<Variable> guarded() {
        return guarded;
    }

    /** The frame's shadow where it is not zero: 16 bits for each unit of {@link #ALIGNMENT} bytes. */
    NavigableMap<Long, Integer> poison() {
        NavigableMap<Long, Integer> units = new TreeMap<>();
        for (Variable guard : guards) {
            for (long at = guard.offset; at < guard.offset + guard.size; at++) {
                units.merge(at / ALIGNMENT, 1 << (at % ALIGNMENT), (one, other) -> one | other);
            }
        }
        return units;
    }
}
