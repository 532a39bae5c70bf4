package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Orders the objects of a section so that little padding lies between them: the most aligned first, and in each gap that
 * would open, a less aligned object whose length closes it.
 */
final class Packing {
    /** Fillers are known by their lengths modulo this, which is the most alignment that compilers give unasked. */
    private static final int PERIOD = 16;

    private static final int PERIOD_BITS = 4;

    private final OutputSection section;
    private final List<DataObject> objects;
    private final BitSet placed = new BitSet();

    /** By alignment, then by length modulo the period; the first in the input is last. */
    private final IntArrayList[][] fillers = new IntArrayList[PERIOD_BITS][PERIOD];

    private long next;

    private Packing(OutputSection section, List<DataObject> objects, long start) {
        this.section = section;
        this.objects = objects;
        this.next = start;
        for (IntArrayList[] byLength : fillers) {
            Arrays.setAll(byLength, _ -> new IntArrayList());
        }
    }

    /** Adds the members to a section that follows the address {@code start} directly, and returns where it ends. */
    static long fill(OutputSection section, List<DataObject> objects, IntArrayList members, long start) {
        int[] order = members.toIntArray();
        IntArrays.mergeSort(
                order,
                (one, other) ->
                        objects.get(other).alignment() - objects.get(one).alignment());
        Packing packing = new Packing(section, objects, start);
        for (int i = order.length - 1; i >= 0; i--) {
            DataObject object = objects.get(order[i]);
            if (object.alignment() < PERIOD_BITS) {
                packing.fillers[object.alignment()][object.bytes().length() % PERIOD].add(order[i]);
            }
        }
        for (int object : order) {
            if (!packing.placed.get(object)) {
                packing.closeGapBefore(object);
                packing.place(object);
            }
        }
        return packing.next;
    }

    private void closeGapBefore(int object) {
        int alignment = Math.min(objects.get(object).alignment(), PERIOD_BITS);
        int step = 1 << alignment;
        int gap = (int) (-next & (step - 1));
        for (int lesser = Math.min(alignment - 1, Long.numberOfTrailingZeros(next)); gap > 0 && lesser >= 0; lesser--) {
            for (int length = gap; length < PERIOD; length += step) {
                if (placeOneOf(fillers[lesser][length])) {
                    return;
                }
            }
        }
    }

    private boolean placeOneOf(IntArrayList candidates) {
        while (!candidates.isEmpty()) {
            int candidate = candidates.popInt();
            if (!placed.get(candidate)) {
                place(candidate);
                return true;
            }
        }
        return false;
    }

    private void place(int index) {
        DataObject object = objects.get(index);
        next += (-next & ((1L << object.alignment()) - 1)) + object.bytes().length();
        placed.set(index);
        section.objects.add(index);
    }
}
