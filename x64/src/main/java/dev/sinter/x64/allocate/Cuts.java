package dev.sinter.x64.allocate;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;

/** Where to split an interval: ascending runs of steps, each meant for one of the new parts. */
final class Cuts {
    /** Triples of the first step, the last, and the part's key. */
    private final IntArrayList runs = new IntArrayList();

    /** Adds a run after the others. Runs with equal keys make one part. */
    void add(int firstStep, int lastStep, int key) {
        runs.add(firstStep);
        runs.add(lastStep);
        runs.add(key);
    }

    /** The parts, and last of all the rest, which no run covers and which may be empty. */
    List<Interval> apply(Interval interval, int generation) {
        List<Interval> parts = new ArrayList<>();
        Int2ObjectOpenHashMap<Interval> byKey = new Int2ObjectOpenHashMap<>();
        Interval rest = new Interval(interval.web, new Ranges(), generation);
        Dealer dealer = new Dealer(interval);
        for (int i = 0; i < runs.size(); i += 3) {
            Interval part = byKey.get(runs.getInt(i + 2));
            if (part == null) {
                part = new Interval(interval.web, new Ranges(), generation);
                byKey.put(runs.getInt(i + 2), part);
                parts.add(part);
            }
            dealer.dealUntil(Positions.early(runs.getInt(i)), rest);
            dealer.dealUntil(Positions.early(runs.getInt(i + 1) + 1), part);
        }
        dealer.dealUntil(Integer.MAX_VALUE, rest);
        parts.add(rest);
        return parts;
    }

    /** Hands out an interval's ranges and uses, from first to last. */
    private static final class Dealer {
        private final Interval source;
        private int range;
        private int use;
        private int dealt;

        Dealer(Interval source) {
            this.source = source;
        }

        void dealUntil(int position, Interval part) {
            Ranges ranges = source.ranges;
            while (range < ranges.count() && Math.max(dealt, ranges.from(range)) < position) {
                int from = Math.max(dealt, ranges.from(range));
                dealt = Math.min(position, ranges.to(range));
                part.ranges.append(from, dealt);
                range += dealt == ranges.to(range) ? 1 : 0;
            }
            while (use < source.useCount() && Positions.early(source.step(use)) < position) {
                part.addUse(source.use(use++));
            }
        }
    }
}
