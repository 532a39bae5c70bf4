package dev.sinter.x64.allocate;

import dev.sinter.opt.Level;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits an interval that found no register, ever more finely as its parts fail in their turn: into the regions that use
 * it; then, a few times, into where one register is free and the rest; then by blocks; then between uses.
 */
final class Splitter {
    /** The generation of the parts within one block. */
    private static final int LOCAL = 100;

    private final Positions positions;
    private final Occupancy occupancy;
    private final Care care;
    private @Nullable RegionFinder regions;

    /** How many more positions may be searched for regions. It keeps the time in proportion to the function. */
    private long fuel;

    /**
     * How hard to look for regions.
     *
     * @param generations how often a web may be split into regions. If more than once, it is first split around its uses.
     * @param tries how many callee-saved registers to try each time, and how many others
     * @param sparsest the most positions for each use in an interval that is worth it
     * @param fuel for each step of the function
     */
    private record Care(int generations, int tries, int sparsest, int fuel) {
        static Care at(Level level) {
            return switch (level) {
                case O0 -> new Care(0, 0, 0, 0);
                case O1 -> new Care(1, 1, 100, 8);
                default -> new Care(5, 2, Integer.MAX_VALUE, 1000);
            };
        }
    }

    Splitter(Positions positions, Occupancy occupancy, Level level) {
        this.positions = positions;
        this.occupancy = occupancy;
        this.care = Care.at(level);
        this.fuel = (long) care.fuel * positions.stepCount();
    }

    /** The parts that should look for a register. The others stay on the stack. */
    List<Interval> split(Interval interval) {
        if (deservesRegions(interval)) {
            List<Interval> parts = splitByRegions(interval);
            if (!parts.isEmpty()) {
                return replace(interval, parts);
            }
        }
        Cuts cuts = interval.generation < LOCAL ? byBlocks(interval) : betweenUses(interval);
        List<Interval> parts = cuts.apply(interval, LOCAL);
        Interval rest = parts.getLast();
        List<Interval> wanting = replace(interval, parts);
        wanting.remove(rest);
        return wanting;
    }

    private boolean deservesRegions(Interval interval) {
        return interval.generation < care.generations
                && fuel > 0
                && !interval.isInOneBlock(positions)
                && interval.ranges.length() / interval.useCount() <= care.sparsest;
    }

    private List<Interval> splitByRegions(Interval interval) {
        fuel -= interval.ranges.length();
        if (regions == null) {
            regions = new RegionFinder(positions, occupancy);
        }
        regions.survey(interval);
        if (care.generations > 1 && interval.generation == 0) {
            List<Interval> parts = regions.aroundUses().apply(interval, 1);
            if (parts.size() > 1 && parts.getLast().ranges.count() > 0) {
                return parts;
            }
        }
        List<Interval> parts = regions.whereOneRegisterIsFree(care.tries).apply(interval, interval.generation + 1);
        return parts.size() > 1 ? parts : List.of();
    }

    private static List<Interval> replace(Interval interval, List<Interval> parts) {
        interval.isSplit = true;
        List<Interval> wanting = new ArrayList<>();
        for (Interval part : parts) {
            if (part.ranges.count() > 0) {
                interval.web.addPart(part);
            }
            if (isUsed(part)) {
                wanting.add(part);
            }
        }
        return wanting;
    }

    private static boolean isUsed(Interval part) {
        return part.useCount() > 1 || (part.useCount() == 1 && !Use.has(part.use(0), Use.IS_RECIPE));
    }

    /** From the first use to the last in each block. A jump's operands stay with the edge, and so on the stack. */
    private Cuts byBlocks(Interval interval) {
        Cuts cuts = new Cuts();
        for (int first = 0; first < interval.useCount(); ) {
            int terminator = positions.terminator(positions.block(interval.step(first)));
            int end = first;
            while (end < interval.useCount() && interval.step(end) < terminator) {
                end++;
            }
            if (end > first) {
                addRun(cuts, interval, first, end - 1);
            }
            first = Math.max(end, first + 1);
        }
        return cuts;
    }

    /** Leaves out the gaps between uses in which no register is free; or, if there is none, the widest. */
    private Cuts betweenUses(Interval interval) {
        Cuts cuts = new Cuts();
        int registers = interval.web.registerClass.registers();
        int last = interval.useCount() - 1;
        int first = 0;
        for (int use = 0; use < last; use++) {
            int from = Positions.late(interval.step(use));
            if (occupancy.free(registers, from, Positions.late(interval.step(use + 1))) == 0) {
                addRun(cuts, interval, first, use);
                first = use + 1;
            }
        }
        if (first == 0 && last > 0) {
            first = afterWidestGap(interval);
            addRun(cuts, interval, 0, first - 1);
        }
        addRun(cuts, interval, first, last);
        return cuts;
    }

    /** Looks in the middle half of the uses, so that repeated splits take time in proportion to n log n. */
    private static int afterWidestGap(Interval interval) {
        int margin = interval.useCount() / 4;
        int best = margin + 1;
        for (int use = best + 1; use < interval.useCount() - margin; use++) {
            if (interval.step(use) - interval.step(use - 1) > interval.step(best) - interval.step(best - 1)) {
                best = use;
            }
        }
        return best;
    }

    private static void addRun(Cuts cuts, Interval interval, int firstUse, int lastUse) {
        if (firstUse < lastUse || Use.has(interval.use(firstUse), Use.NEEDS_REGISTER)) {
            cuts.add(interval.step(firstUse), interval.step(lastUse), firstUse);
        }
    }
}
