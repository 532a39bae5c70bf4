package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Chooses the regions in which an interval should keep a register.
 *
 * <p>Edges that share an end form a <em>junction</em>, at which a value is either in the register or not. A block pulls
 * its junctions towards the register if a use is near, and away if a conflict is; one that the value only passes through
 * links its two junctions, since to decide them differently costs a move. The best choice is a minimum cut. It is
 * approximated by contracting links, the most frequent first, unless both sides pull apart harder than the link holds.
 */
final class RegionFinder {
    /** The cost of holding a register through a block without using it, against that of a move there. */
    private static final float IDLENESS = 0.2f;

    private final Positions positions;
    private final MachineFunction code;
    private final Occupancy occupancy;

    /** Joins each block's exit, {@code 2 * block + 1}, with its successors' entries. */
    private final UnionFind ends;

    // The interval at hand numbers its junctions from 0: the number of each set of ends, and the set of each number.
    private final int[] numbers;
    private final IntArrayList junctions = new IntArrayList();

    private final UnionFind clusters;
    private final float[] pulls;
    private final float[] estimates = new float[Registers.FIRST_VIRTUAL];

    private final List<Stretch> stretches = new ArrayList<>();
    private final List<Stretch> links = new ArrayList<>();

    @SuppressWarnings("NullAway.Init") // Every use follows a survey.
    private Interval interval;

    RegionFinder(Positions positions, Occupancy occupancy) {
        this.positions = positions;
        this.code = positions.code();
        this.occupancy = occupancy;
        this.ends = new UnionFind(2 * code.blockCount());
        this.numbers = new int[2 * code.blockCount()];
        this.clusters = new UnionFind(2 * code.blockCount());
        this.pulls = new float[2 * code.blockCount()];
        for (int block = 0; block < code.blockCount(); block++) {
            for (int successor : code.successors(block)) {
                ends.join(2 * block + 1, 2 * successor);
            }
        }
    }

    /** Turns to an interval. */
    void survey(Interval next) {
        interval = next;
        stretches.clear();
        links.clear();
        junctions.clear();
        Ranges ranges = interval.ranges;
        for (int range = 0; range < ranges.count(); range++) {
            int last = positions.block(Positions.stepAt(ranges.to(range) - 1));
            for (int block = positions.block(Positions.stepAt(ranges.from(range))); block <= last; block++) {
                extend(block, range);
            }
        }
        int use = 0;
        for (Stretch stretch : stretches) {
            int terminator = positions.terminator(stretch.block);
            stretch.firstUse = use;
            while (use < interval.useCount() && interval.step(use) <= terminator) {
                stretch.isUsedAtExit = interval.step(use++) == terminator && stretch.exit != NONE;
            }
            stretch.useEnd = stretch.isUsedAtExit ? use - 1 : use;
            if (stretch.isIdle()) {
                links.add(stretch);
            }
        }
        links.sort((a, b) -> Float.compare(b.frequency, a.frequency));
    }

    private void extend(int block, int range) {
        if (stretches.isEmpty() || stretches.getLast().block != block) {
            stretches.add(new Stretch(block, code.frequency(block), range));
        }
        Stretch stretch = stretches.getLast();
        stretch.rangeEnd = range + 1;
        if (interval.ranges.from(range) <= positions.start(block)) {
            stretch.entry = junction(2 * block);
        }
        if (interval.ranges.to(range) >= positions.end(block)) {
            stretch.exit = junction(2 * block + 1);
        }
    }

    private int junction(int end) {
        int set = ends.find(end);
        if (numbers[set] >= junctions.size() || junctions.getInt(numbers[set]) != set) {
            numbers[set] = junctions.size();
            junctions.add(set);
        }
        return numbers[set];
    }

    /** The regions that are dense in uses, whoever has the registers there now. */
    Cuts aroundUses() {
        decide(IDLENESS);
        return cuts();
    }

    /** The regions that gain most from one register that is free there, among a few that promise most. */
    Cuts whereOneRegisterIsFree(int tries) {
        estimateGains();
        int registers = interval.web.registerClass.registers();
        int candidates = mostPromising(registers & Registers.CALLEE_SAVED, tries)
                | mostPromising(registers & Registers.CALLER_SAVED, tries);
        float bestGain = 0;
        Cuts cuts = new Cuts();
        for (int rest = candidates; rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            findConflicts(register);
            float gain = decide(0);
            if (gain > bestGain) {
                interval.web.lastRegister = register;
                bestGain = gain;
                cuts = cuts();
            }
        }
        return cuts;
    }

    /** A register gains where it is free for a use, and loses a little where it is in the way. */
    private void estimateGains() {
        Arrays.fill(estimates, 0);
        int registers = interval.web.registerClass.registers();
        for (int i = 0; i < stretches.size(); i++) {
            Stretch stretch = stretches.get(i);
            stretch.free = registers;
            for (int range = stretch.firstRange; range < stretch.rangeEnd; range++) {
                stretch.free = occupancy.free(stretch.free, from(stretch, range), to(stretch, range));
            }
            float worth = stretch.hasUses() ? stretch.frequency : IDLENESS * stretch.frequency;
            for (int rest = stretch.free; rest != 0; rest &= rest - 1) {
                estimates[Integer.numberOfTrailingZeros(rest)] += worth;
            }
        }
    }

    private int mostPromising(int registers, int count) {
        int chosen = 0;
        for (int i = 0; i < count && chosen != registers; i++) {
            int best = NONE;
            for (int rest = registers & ~chosen; rest != 0; rest &= rest - 1) {
                int register = Integer.numberOfTrailingZeros(rest);
                best = best == NONE || estimates[register] > estimates[best] ? register : best;
            }
            chosen |= Registers.bit(best);
        }
        return chosen;
    }

    private int from(Stretch stretch, int range) {
        return Math.max(interval.ranges.from(range), positions.start(stretch.block));
    }

    private int to(Stretch stretch, int range) {
        return Math.min(interval.ranges.to(range), positions.end(stretch.block));
    }

    private void findConflicts(int register) {
        for (int i = 0; i < stretches.size(); i++) {
            Stretch stretch = stretches.get(i);
            stretch.firstConflict = NONE;
            boolean isFree = (stretch.free & Registers.bit(register)) != 0;
            for (int range = stretch.firstRange; range < stretch.rangeEnd && !isFree; range++) {
                int first = occupancy.firstTaken(register, from(stretch, range), to(stretch, range));
                if (first != NONE) {
                    stretch.firstConflict = stretch.hasConflict() ? stretch.firstConflict : Positions.stepAt(first);
                    stretch.lastConflict = Positions.stepAt(occupancy.lastTaken(register, first, to(stretch, range)));
                }
            }
        }
    }

    /** Decides every junction, and returns the accesses to memory that this saves against deciding none. */
    private float decide(float idleness) {
        clusters.reset(junctions.size());
        Arrays.fill(pulls, 0, junctions.size(), 0);
        for (Stretch stretch : stretches) {
            if (stretch.entry != NONE) {
                pulls[stretch.entry] += stretch.frequency * pullAtEntry(stretch, idleness);
            }
            if (stretch.exit != NONE) {
                pulls[stretch.exit] += stretch.frequency * pullAtExit(stretch);
            }
        }
        for (Stretch link : links) {
            if (!link.hasConflict()) {
                contract(clusters.find(link.entry), clusters.find(link.exit), link.frequency);
            }
        }
        float gain = 0;
        for (int junction = 0; junction < junctions.size(); junction++) {
            gain += clusters.find(junction) == junction ? Math.max(0, pulls[junction]) : 0;
        }
        for (Stretch link : links) {
            gain -= !link.hasConflict() && isKept(link.entry) != isKept(link.exit) ? link.frequency : 0;
        }
        return gain;
    }

    private float pullAtEntry(Stretch stretch, float idleness) {
        if (!stretch.hasConflict()) {
            return stretch.hasUses() ? 1 : -idleness;
        }
        if (stretch.firstConflict == positions.label(stretch.block)) {
            return Float.NEGATIVE_INFINITY;
        }
        return stretch.hasUses() && interval.step(stretch.firstUse) < stretch.firstConflict ? 1 : -1;
    }

    private float pullAtExit(Stretch stretch) {
        float jump = stretch.isUsedAtExit ? 1 : 0;
        if (!stretch.hasConflict()) {
            return stretch.hasUses() ? jump + 1 : jump;
        }
        if (stretch.lastConflict == positions.terminator(stretch.block)) {
            return Float.NEGATIVE_INFINITY;
        }
        return stretch.hasUses() && interval.step(stretch.useEnd - 1) > stretch.lastConflict ? jump + 1 : jump - 1;
    }

    private void contract(int one, int other, float strength) {
        boolean pullApart =
                Math.max(pulls[one], pulls[other]) > strength && Math.min(pulls[one], pulls[other]) < -strength;
        if (one != other && !pullApart) {
            clusters.join(one, other);
            pulls[one] += pulls[other];
        }
    }

    private boolean isKept(int junction) {
        return junction != NONE && pulls[clusters.find(junction)] > 0;
    }

    /** Each connected region becomes a part. */
    private Cuts cuts() {
        for (Stretch stretch : stretches) {
            if (isKeptThroughout(stretch)) {
                clusters.join(stretch.entry, stretch.exit);
            }
        }
        Cuts cuts = new Cuts();
        for (Stretch stretch : stretches) {
            int label = positions.label(stretch.block);
            int terminator = positions.terminator(stretch.block);
            if (isKeptThroughout(stretch)) {
                cuts.add(label, terminator, clusters.find(stretch.entry));
                continue;
            }
            if (isKept(stretch.entry)) {
                cuts.add(label, lastUseBeforeConflict(stretch, label), clusters.find(stretch.entry));
            }
            if (isKept(stretch.exit)) {
                cuts.add(firstUseAfterConflict(stretch, terminator), terminator, clusters.find(stretch.exit));
            }
        }
        return cuts;
    }

    private boolean isKeptThroughout(Stretch stretch) {
        return !stretch.hasConflict() && isKept(stretch.entry) && isKept(stretch.exit);
    }

    private int lastUseBeforeConflict(Stretch stretch, int otherwise) {
        for (int use = stretch.useEnd - 1; use >= stretch.firstUse; use--) {
            if (!stretch.hasConflict() || interval.step(use) < stretch.firstConflict) {
                return interval.step(use);
            }
        }
        return otherwise;
    }

    private int firstUseAfterConflict(Stretch stretch, int otherwise) {
        for (int use = stretch.firstUse; use < stretch.useEnd; use++) {
            if (!stretch.hasConflict() || interval.step(use) > stretch.lastConflict) {
                return interval.step(use);
            }
        }
        return otherwise;
    }
}
