package dev.sinter.opt.share;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the {@link Repeat}s in a listing by walking the trie of all its suffixes, which it never builds. All positions
 * start in one group; a group is split by the {@linkplain Keys key} that follows each member, and one with a single
 * member is forgotten. So the work for a position is at most the length of the longest repeat that starts there.
 */
final class RepeatFinder {
    /** Repeats grow beyond this length only while there is fuel, of which each instruction brings some. */
    private static final int FREE_LENGTH = 32;

    private static final int FUEL_PER_INSTRUCTION = 8;
    private static final int MIN_FUEL = 1 << 20;

    /** The least that a function costs beside its instructions. */
    private static final int FUNCTION_SIZE = 4;

    /** The least that a call costs, or an access of a local or a global. */
    private static final int INSTRUCTION_SIZE = 2;

    private static final int NONE = Listing.NONE;

    /** The members from {@code first} up to {@code end}, and what is known of the stretch that they have in common. */
    private static final class Group {
        final int first;
        final int end;
        final StackEffect effect;
        int length;
        int exit = NONE;
        int exitNesting;

        /** What the instructions take, less what must stay around a call. */
        int saving;

        boolean writesLocal;

        Group(int first, int end, StackEffect effect) {
            this.first = first;
            this.end = end;
            this.effect = effect;
        }

        Group part(int from, int to) {
            Group part = new Group(from, to, effect.copy());
            part.length = length;
            part.exit = exit;
            part.exitNesting = exitNesting;
            part.saving = saving;
            part.writesLocal = writesLocal;
            return part;
        }
    }

    private final Listing listing;
    private final LocalFlow flow;
    private final Keys keys;

    /** The starts of the stretches, and beside each the key that follows it. */
    private final int[] members;

    private final int[] nextKeys;

    /** By start, the locals that the stretch writes. */
    private final long[] written;

    private final int[] sorted;
    private final int[] counts;
    private final IntArrayList usedKeys = new IntArrayList();
    private final List<Group> pending = new ArrayList<>();
    private final List<Repeat> found = new ArrayList<>();
    private long fuel;

    private RepeatFinder(LocalFlow flow, Keys.Constants constants) {
        this.listing = flow.listing;
        this.flow = flow;
        this.keys = new Keys(flow, constants);
        int length = listing.at.length;
        members = new int[length];
        nextKeys = new int[length];
        written = new long[length];
        sorted = new int[length];
        counts = new int[keys.limit()];
        fuel = MIN_FUEL + (long) FUEL_PER_INSTRUCTION * length;
    }

    /** The repeats that may be worth a function. */
    static List<Repeat> find(LocalFlow flow, Keys.Constants constants) {
        RepeatFinder finder = new RepeatFinder(flow, constants);
        Group all = new Group(0, finder.members.length, new StackEffect());
        Arrays.setAll(finder.members, position -> position);
        finder.findKeys(all);
        finder.split(all);
        while (!finder.pending.isEmpty()) {
            finder.follow(finder.pending.removeLast());
        }
        return finder.found;
    }

    /** Extends a group for as long as its members agree, and keeps the best of the repeats on that way. */
    private void follow(Group group) {
        int enoughOperands = operandsThatFavourAnEarlierStart(group);
        Group best = null;
        int bestGain = 0;
        boolean isAlive;
        do {
            isAlive = extend(group) && group.effect.operandCount() < enoughOperands;
            int gain = isAlive ? gain(group) : 0;
            if (gain > bestGain) {
                best = group.part(group.first, group.end);
                bestGain = gain;
            }
            isAlive = isAlive && hasFuel(group);
        } while (isAlive && findKeys(group));
        if (best != null) {
            int[] starts = Arrays.copyOfRange(members, best.first, best.end);
            found.add(new Repeat(starts, best.length, best.effect, best.exit, best.exitNesting));
        }
        if (isAlive) {
            split(group);
        }
    }

    /**
     * If the same simple instruction comes before each member, then once the stretch has taken its results it is no
     * better than the stretch that starts there. This keeps a long repeat from being found once for each suffix.
     */
    private int operandsThatFavourAnEarlierStart(Group group) {
        int before = members[group.first] - 1;
        FunctionType effect = before < 0 || !isSimple(listing.at[before]) ? null : listing.at[before].effect();
        if (effect == null) {
            return Integer.MAX_VALUE;
        }
        int key = keys.at(before, before);
        for (int member = group.first + 1; member < group.end; member++) {
            if (keys.at(members[member] - 1, members[member] - 1) != key) {
                return Integer.MAX_VALUE;
            }
        }
        return effect.results().length;
    }

    /** Whether any stretch can be extended backwards over it, without leaving one more value behind in a local. */
    private static boolean isSimple(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return !instruction.writesLocal()
                && !opcode.has(Traits.CONTROL | Traits.TERMINATES)
                && opcode != Opcode.DROP
                && opcode != Opcode.SELECT;
    }

    private boolean hasFuel(Group group) {
        if (group.length < FREE_LENGTH) {
            return true;
        }
        fuel -= group.end - group.first;
        return fuel > 0 && group.length < Keys.MAX_LENGTH;
    }

    /** Tells whether they are all the same. A stretch can branch out to one label only. */
    private boolean findKeys(Group group) {
        boolean agree = true;
        for (int member = group.first; member < group.end; member++) {
            int start = members[member];
            int key = keys.at(start + group.length, start);
            if (group.exit != NONE
                    && Keys.isExit(key)
                    && listing.partner(start + group.length) != listing.partner(start + group.exit)) {
                key = Keys.BARRIER;
            }
            nextKeys[member] = key;
            agree &= key == nextKeys[group.first];
        }
        return agree;
    }

    /** A counting sort by key, which keeps each part's members in rising order. */
    private void split(Group group) {
        if (group.end - group.first == 2 && nextKeys[group.first] != nextKeys[group.first + 1]) {
            return;
        }
        usedKeys.clear();
        for (int member = group.first; member < group.end; member++) {
            if (counts[nextKeys[member]]++ == 0) {
                usedKeys.add(nextKeys[member]);
            }
        }
        for (int i = 0, next = group.first; i < usedKeys.size(); i++) {
            int count = counts[usedKeys.getInt(i)];
            counts[usedKeys.getInt(i)] = next;
            next += count;
        }
        for (int member = group.first; member < group.end; member++) {
            sorted[counts[nextKeys[member]]++] = members[member];
        }
        System.arraycopy(sorted, group.first, members, group.first, group.end - group.first);
        for (int i = 0, first = group.first; i < usedKeys.size(); i++) {
            int key = usedKeys.getInt(i);
            if (counts[key] - first > 1 && key != Keys.BARRIER) {
                nextKeys[first] = key;
                pending.add(group.part(first, counts[key]));
            }
            first = counts[key];
            counts[key] = 0;
        }
    }

    /** Takes in the instruction on which the members agree, and tells whether a repeat can hold it. */
    private boolean extend(Group group) {
        Instruction instruction = listing.at[members[group.first] + group.length];
        int key = nextKeys[group.first];
        if (key == Keys.BARRIER || !group.effect.append(instruction)) {
            return false;
        }
        if (Keys.isExit(key) && group.exit == NONE) {
            group.exit = group.length;
            group.exitNesting = group.effect.nesting();
        } else if (instruction.opcode() != Opcode.LOCAL_GET || !Keys.startsVariable(key)) {
            group.saving += instruction.size();
        }
        if (instruction.writesLocal()) {
            group.writesLocal = true;
            for (int member = group.first; member < group.end; member++) {
                written[members[member]] |= flow.local(members[member] + group.length);
            }
        }
        group.length++;
        return true;
    }

    /** About the most that it can save to end the group's stretch here. */
    private int gain(Group group) {
        int each = group.saving - INSTRUCTION_SIZE;
        boolean isWhole = group.effect.nesting() == 0 && group.effect.resultCount() <= (group.exit == NONE ? 1 : 0);
        if (!isWhole || each < Selection.LEAST_SAVING) {
            return 0;
        }
        int gain = -group.saving - FUNCTION_SIZE - INSTRUCTION_SIZE * group.effect.operandCount();
        if (!group.writesLocal) {
            return gain + each * (group.end - group.first);
        }
        int rebate = group.exit == NONE && group.effect.resultCount() == 0 ? INSTRUCTION_SIZE : 0;
        int mostOutputCost = 0;
        for (int member = group.first; member < group.end; member++) {
            int start = members[member];
            int outputs = Long.bitCount(written[start] & flow.liveAfter(start, group.length, group.exit));
            int outputCost = Math.max(0, 2 * INSTRUCTION_SIZE * outputs - rebate);
            if (each - outputCost >= Selection.LEAST_SAVING) {
                gain += each - outputCost;
                mostOutputCost = Math.max(mostOutputCost, outputCost);
            }
        }
        return gain - mostOutputCost;
    }
}
