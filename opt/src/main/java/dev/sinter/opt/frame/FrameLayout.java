package dev.sinter.opt.frame;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.StackSlots;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * Gives each stack slot its offset in the frame. Slots with the most uses for their size go first, where offsets take one
 * byte, and each takes the lowest place that is free for all its life.
 */
final class FrameLayout {
    /** Each slot looks at those before it, so further ones just go on top. */
    private static final int MAX_FITTED = 512;

    /** A bare address saves a whole addition at offset 0, where an access saves a byte at most. */
    private static final int WEIGHT_OF_ADDRESS = 3;

    private final Body body;
    private final long[] offsets;
    private final Lifetimes lifetimes;

    /** The slots that have been fitted, by rising offset. */
    private final IntArrayList fitted = new IntArrayList();

    private long end;
    private long alignment = StackSlots.STACK_ALIGNMENT;

    FrameLayout(Body body, SlotUses uses) {
        this.body = body;
        offsets = new long[body.valueCount()];
        Int2IntOpenHashMap weights = new Int2IntOpenHashMap();
        for (SlotUses.Use use : uses.all()) {
            weights.addTo(uses.slot(use), uses.isAccess(use) ? 1 : WEIGHT_OF_ADDRESS);
        }
        int[] slots = weights.keySet().toIntArray();
        Arrays.sort(slots);
        IntArrays.stableSort(
                slots, (a, b) -> Double.compare((double) weights.get(b) / room(b), (double) weights.get(a) / room(a)));
        lifetimes = new Lifetimes(body, IntArrayList.wrap(slots));
        for (int slot : slots) {
            place(slot);
        }
    }

    Lifetimes lifetimes() {
        return lifetimes;
    }

    long offset(int slot) {
        return offsets[slot];
    }

    long size() {
        return StackSlots.alignUp(end, StackSlots.STACK_ALIGNMENT);
    }

    long alignment() {
        return alignment;
    }

    private void place(int slot) {
        long offset = fitted.size() < MAX_FITTED ? fit(slot) : aligned(end, slot);
        offsets[slot] = offset;
        end = Math.max(end, offset + room(slot));
        alignment = Math.max(alignment, StackSlots.alignment(body, slot));
    }

    private long fit(int slot) {
        long offset = 0;
        for (int i = 0; i < fitted.size() && offset(fitted.getInt(i)) < offset + room(slot); i++) {
            int other = fitted.getInt(i);
            if (lifetimes.overlap(slot, other)) {
                offset = Math.max(offset, aligned(offset(other) + room(other), slot));
            }
        }
        int position = fitted.size();
        while (position > 0 && offset(fitted.getInt(position - 1)) > offset) {
            position--;
        }
        fitted.add(position, slot);
        return offset;
    }

    private long aligned(long offset, int slot) {
        return StackSlots.alignUp(offset, StackSlots.alignment(body, slot));
    }

    /** Even an empty slot has an address of its own. */
    private long room(int slot) {
        return Math.max(StackSlots.size(body, slot), 1);
    }
}
