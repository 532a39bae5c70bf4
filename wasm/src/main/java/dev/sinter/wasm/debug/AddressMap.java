package dev.sinter.wasm.debug;

import static dev.sinter.wasm.debug.SourceTable.NONE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** A number, or {@link SourceTable#NONE}, for each address. It is kept as runs, each of which lasts until the next. */
public final class AddressMap {
    private static final int NO_END = Integer.MAX_VALUE;

    private final IntArrayList starts = IntArrayList.of(0);
    private final IntArrayList values = IntArrayList.of(NONE);

    /** Gathers ranges in any order. Where they overlap, the last to be added counts. */
    public static final class Builder {
        private final IntArrayList starts = new IntArrayList();
        private final IntArrayList ends = new IntArrayList();
        private final IntArrayList values = new IntArrayList();

        public void add(int start, int end, int value) {
            if (start < end) {
                starts.add(start);
                ends.add(end);
                values.add(value);
            }
        }

        public int size() {
            return starts.size();
        }

        /** Forgets all but the first so many. */
        public void truncate(int size) {
            starts.size(size);
            ends.size(size);
            values.size(size);
        }

        public AddressMap build() {
            long[] order = new long[size() + 1];
            for (int range = 0; range < size(); range++) {
                order[range] = (long) starts.getInt(range) << Integer.SIZE | range;
            }
            order[size()] = (long) NO_END << Integer.SIZE;
            Arrays.sort(order);

            AddressMap map = new AddressMap();
            // The ranges that have begun, complemented so that the last comes first.
            IntHeapPriorityQueue open = new IntHeapPriorityQueue();
            for (int address = 0, next = 0; address < NO_END; ) {
                while (!open.isEmpty() && ends.getInt(~open.firstInt()) <= address) {
                    open.dequeueInt();
                }
                while (order[next] >> Integer.SIZE == address) {
                    open.enqueue(~(int) order[next++]);
                }
                map.startRun(address, open.isEmpty() ? NONE : values.getInt(~open.firstInt()));
                int end = open.isEmpty() ? NO_END : ends.getInt(~open.firstInt());
                address = Math.min(end, (int) (order[next] >> Integer.SIZE));
            }
            return map;
        }
    }

    private void startRun(int address, int value) {
        if (starts.topInt() == address) {
            values.set(values.size() - 1, value);
        } else if (values.topInt() != value) {
            starts.add(address);
            values.add(value);
        }
    }

    /** The map of what an operator makes of the two maps' values. */
    public AddressMap combine(AddressMap other, IntBinaryOperator operator) {
        AddressMap both = new AddressMap();
        for (int address = 0, mine = 0, theirs = 0; address < NO_END; ) {
            both.startRun(address, operator.applyAsInt(value(mine), other.value(theirs)));
            address = Math.min(end(mine), other.end(theirs));
            mine += end(mine) == address ? 1 : 0;
            theirs += other.end(theirs) == address ? 1 : 0;
        }
        return both;
    }

    /** The run that holds an address. */
    public int find(int address) {
        int found = Arrays.binarySearch(starts.elements(), 0, starts.size(), address);
        return found >= 0 ? found : -found - 2;
    }

    public int value(int run) {
        return values.getInt(run);
    }

    /** The first address after a run. */
    public int end(int run) {
        return run + 1 < starts.size() ? starts.getInt(run + 1) : NO_END;
    }
}
