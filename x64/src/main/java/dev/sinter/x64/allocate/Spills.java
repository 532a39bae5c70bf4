package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;

/** Settles what splitting left open: where webs move between places, when they are stored, and in which slots. */
final class Spills {
    /** A move of a web between two intervals, just before a step. */
    record Transfer(int step, Interval from, Interval to) {
        /** Whether it is a store, unless the slot is up to date already. */
        boolean spills() {
            return from.register != NONE && to.register == NONE;
        }
    }

    private record Stay(int from, int to, Interval interval) {}

    private final Positions positions;
    private final List<Transfer> transfers = new ArrayList<>();
    private final IdentityHashMap<Web, List<Stay>> stays = new IdentityHashMap<>();
    private int bytes;

    Spills(Webs webs, Positions positions) {
        this.positions = positions;
        List<Web> spilled = new ArrayList<>();
        for (Web web : webs.all()) {
            if (web.parts != null && connect(web, web.parts) && !web.isRecomputed()) {
                spilled.add(web);
            }
        }
        transfers.sort((a, b) -> Integer.compare(a.step, b.step));
        spilled.sort((a, b) -> Integer.compare(a.whole.ranges.start(), b.whole.ranges.start()));
        assignSlots(spilled, RegisterClass.VECTOR.bytes());
        assignSlots(spilled, RegisterClass.INTEGER.bytes());
    }

    /** In the order of their steps. */
    List<Transfer> transfers() {
        return transfers;
    }

    int bytes() {
        return bytes;
    }

    /** The register that holds a web at a position where it is live, or {@link MachineFunction#NONE}. */
    int registerAt(Web web, int position) {
        if (web.parts == null) {
            return web.whole.register;
        }
        List<Stay> sorted = Objects.requireNonNull(stays.get(web));
        int low = 0;
        for (int high = sorted.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (sorted.get(middle).to <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return sorted.get(low).interval.register;
    }

    /** Finds a split web's transfers, and returns whether it is ever without a register. */
    private boolean connect(Web web, List<Interval> parts) {
        List<Stay> sorted = new ArrayList<>();
        float eagerCost = 0;
        boolean isSpilled = false;
        for (Interval part : parts) {
            if (!part.isSplit) {
                for (int i = 0; i < part.ranges.count(); i++) {
                    sorted.add(new Stay(part.ranges.from(i), part.ranges.to(i), part));
                }
                isSpilled |= part.register == NONE;
                eagerCost += part.register == NONE ? 0 : noteWrites(part);
            }
        }
        sorted.sort((a, b) -> Integer.compare(a.from, b.from));
        stays.put(web, sorted);
        float lazyCost = addTransfers(sorted);
        web.storesEagerly = isSpilled && !web.isRecomputed() && eagerCost <= lazyCost;
        return isSpilled;
    }

    /** Marks an interval that is written as dirty, and returns how often it is written. */
    private float noteWrites(Interval part) {
        float frequency = 0;
        for (int i = 0; i < part.useCount(); i++) {
            if (Use.has(part.use(i), Use.WRITES)) {
                part.isDirty = true;
                frequency += positions.frequency(part.step(i));
            }
        }
        return frequency;
    }

    /** Returns how often the web leaves a dirty interval for the stack. */
    private float addTransfers(List<Stay> sorted) {
        int first = transfers.size();
        for (int i = 1; i < sorted.size(); i++) {
            Stay before = sorted.get(i - 1);
            Stay after = sorted.get(i);
            int step = Positions.stepAt(after.from);
            if (before.to == after.from && step != positions.label(positions.block(step))) {
                transfers.add(new Transfer(step, before.interval, after.interval));
                after.interval.isDirty |= before.interval.register != NONE;
            }
        }
        float frequency = 0;
        for (Transfer transfer : transfers.subList(first, transfers.size())) {
            frequency += transfer.spills() && transfer.from.isDirty ? positions.frequency(transfer.step) : 0;
        }
        return frequency;
    }

    /** A web takes over the slot of one that ended before it starts. */
    private void assignSlots(List<Web> spilled, int size) {
        PriorityQueue<Web> holders =
                new PriorityQueue<>((a, b) -> Integer.compare(a.whole.ranges.end(), b.whole.ranges.end()));
        for (Web web : spilled) {
            if (web.registerClass.bytes() == size) {
                if (!holders.isEmpty() && holders.element().whole.ranges.end() <= web.whole.ranges.start()) {
                    web.slot = holders.remove().slot;
                } else {
                    web.slot = bytes;
                    bytes += size;
                }
                holders.add(web);
            }
        }
    }
}
