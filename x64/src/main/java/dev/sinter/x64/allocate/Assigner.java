package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.Registers;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Gives each interval a register, or splits it. This ends: an interval evicts only lighter ones, every split makes
 * smaller or older intervals, and what a single instruction needs outweighs all else.
 */
final class Assigner {
    /** Evicting more intervals than this for one is seldom worth it, and finding them takes time. */
    private static final int MOST_RIVALS = 8;

    // The classes of ranks.
    private static final long GLOBAL = 0;
    private static final long LOCAL = 1L << 32;
    private static final long DEFERRED = 2L << 32;

    private final Webs webs;
    private final Positions positions;
    private final Occupancy occupancy;
    private final Splitter splitter;
    private final PriorityQueue<Interval> queue = new PriorityQueue<>((a, b) -> Long.compare(a.rank, b.rank));
    private final List<Interval> rivals = new ArrayList<>();
    private final float[] votes = new float[Registers.FIRST_VIRTUAL];

    /** The registers that cost nothing more to use: the caller's, and those of the callee's that are saved already. */
    private int paidFor = Registers.CALLER_SAVED;

    Assigner(Webs webs, Positions positions, Occupancy occupancy, Level level) {
        this.webs = webs;
        this.positions = positions;
        this.occupancy = occupancy;
        this.splitter = new Splitter(positions, occupancy, level);
    }

    /** Long intervals are the hardest to fit, and go first. Those within a block fit best in the order of the code. */
    void run() {
        List<Interval> locals = new ArrayList<>();
        for (Web web : webs.all()) {
            web.whole.weigh(positions);
            if (web.whole.isInOneBlock(positions)) {
                locals.add(web.whole);
            } else {
                enqueue(web.whole);
            }
        }
        drainBelow(DEFERRED);
        for (Interval local : locals) {
            place(local);
        }
        drainBelow(Long.MAX_VALUE);
    }

    private void drainBelow(long rank) {
        while (!queue.isEmpty() && queue.element().rank < rank) {
            place(queue.remove());
        }
    }

    private void enqueue(Interval interval) {
        if (!interval.isDeferred && interval.isInOneBlock(positions)) {
            interval.rank = LOCAL + interval.ranges.start();
        } else {
            interval.rank = (interval.isDeferred ? DEFERRED : GLOBAL) + Integer.MAX_VALUE - interval.ranges.length();
        }
        queue.add(interval);
    }

    private void place(Interval interval) {
        int free = occupancy.free(interval);
        int register = free == 0 ? evictFor(interval) : choose(interval, free);
        if (register != NONE) {
            paidFor |= Registers.bit(register);
            occupancy.assign(interval, register);
        } else if (interval.weight == Float.POSITIVE_INFINITY) {
            throw new IllegalStateException("an instruction needs more registers than there are");
        } else if (!interval.isDeferred) {
            // A split is made around what others have taken, so it waits until they all have chosen.
            interval.isDeferred = true;
            enqueue(interval);
        } else {
            for (Interval part : splitter.split(interval)) {
                part.weigh(positions);
                enqueue(part);
            }
        }
    }

    /** The free register that saves the most copies, or else one that need not be saved. */
    private int choose(Interval interval, int free) {
        int best = NONE;
        int voted = 0;
        for (int i = 0; i < interval.useCount(); i++) {
            int partner = Use.partner(interval.use(i));
            int register = webs.has(partner) ? webs.of(partner).lastRegister : partner;
            if (Registers.isPhysical(register) && (free & Registers.bit(register)) != 0) {
                float earlier = (voted & Registers.bit(register)) == 0 ? 0 : votes[register];
                votes[register] = earlier + positions.frequency(interval.step(i));
                voted |= Registers.bit(register);
                best = best == NONE || votes[register] > votes[best] ? register : best;
            }
        }
        int sibling = interval.web.lastRegister;
        if (best == NONE && sibling != NONE && (free & Registers.bit(sibling)) != 0) {
            return sibling;
        }
        return best != NONE ? best : Integer.numberOfTrailingZeros((free & paidFor) == 0 ? free : free & paidFor);
    }

    /** Frees the register whose heaviest holder is lightest, if that is lighter than the interval. */
    private int evictFor(Interval interval) {
        int best = NONE;
        float tooHeavy = interval.weight;
        for (int rest = occupancy.obtainable(interval); rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            if (occupancy.findRivals(interval, register, tooHeavy, MOST_RIVALS, rivals)) {
                best = register;
                tooHeavy = 0;
                for (Interval rival : rivals) {
                    tooHeavy = Math.max(tooHeavy, rival.weight);
                }
            }
        }
        if (best != NONE) {
            occupancy.findRivals(interval, best, interval.weight, MOST_RIVALS, rivals);
            for (Interval rival : rivals) {
                occupancy.release(rival);
                enqueue(rival);
            }
        }
        return best;
    }
}
