package dev.sinter.codec.lower;

import dev.sinter.codec.lower.Outline.Bare;
import dev.sinter.codec.lower.Outline.Branch;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Divide;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * Leaves a value on the operand stack, under the statements and whole constructs that follow it, instead of setting a
 * local and getting it back.
 *
 * <p>The set and the get must stand directly in one construct, so that control reaches the get only through the set,
 * with no write to the local between them. The stack must never be lower in between than after the set. If it is
 * higher at the get, the operands that make the difference are pushed before the value is made instead. They have to
 * be pure, and read only locals that are not written on the way. No effect moves.
 */
final class StackForwarding {
    private static final int NONE = Body.NONE;

    /** How many of the latest sets are considered for a get. */
    private static final int WINDOW = 32;

    /** How many steps may move to let a value wait above their results. */
    private static final int MAX_STEPS_MOVED = 12;

    // The fields of a set whose value could still be on the stack.

    private static final int POSITION = 0;

    /** The height of the stack below the value. */
    private static final int FLOOR = 1;

    /** The position at which the code that makes the value starts, or NONE. */
    private static final int START = 2;

    private static final int FIELDS = 3;

    private final Body body;
    private final Schedule schedule;
    private final Webs webs;
    private final Listing listing;
    private final int[] steps;

    /** For each web, one more than the position of its latest write, and how many gets are left. */
    private final int[] written;

    private final int[] reads;

    /** For each value on the stack, where its code starts. */
    private int[] starts = new int[16];

    private int height;
    private int[] sets = new int[FIELDS * WINDOW];
    private int setsEnd;

    /** Where the sets of the innermost construct begin. */
    private int setsBase;

    /** For each open construct: the height below it, the start of its code, and the outer {@link #setsBase}. */
    private final IntArrayList constructs = new IntArrayList();

    /** For each position, a linked list of the steps that have moved to just before it. Index 0 ends a list. */
    private final int[] firstMoved;

    private final IntArrayList moved = IntArrayList.of(0, 0);

    private StackForwarding(Body body, Schedule schedule, Webs webs, Listing listing) {
        this.body = body;
        this.schedule = schedule;
        this.webs = webs;
        this.listing = listing;
        steps = listing.steps();
        written = new int[body.valueCount()];
        reads = new int[body.valueCount()];
        firstMoved = new int[listing.size()];
    }

    static void run(Body body, Schedule schedule, Webs webs, Listing listing) {
        StackForwarding forwarding = new StackForwarding(body, schedule, webs, listing);
        for (int position = 0; position < listing.size(); position++) {
            forwarding.visit(position);
        }
        forwarding.rebuild();
    }

    private void visit(int position) {
        int value = Step.subject(steps[position]);
        switch (Step.kind(steps[position])) {
            case Step.GET -> visitGet(position, value);
            case Step.SET, Step.COPY -> visitSet(position, value);
            case Step.TEE -> {
                push(pop(1, position));
                written[webs.of(value)] = position + 1;
            }
            case Step.DROP -> pop(1, position);
            case Step.CONTROL -> visitControl(listing.item(steps[position]), position);
            default -> pushResults(position, pop(body.operandCount(value), position));
        }
    }

    private void pushResults(int position, int start) {
        for (int i = 0, count = listing.resultCount(steps[position]); i < count; i++) {
            push(i == 0 ? start : NONE);
        }
    }

    private void push(int start) {
        if (height == starts.length) {
            starts = Arrays.copyOf(starts, 2 * height);
        }
        starts[height++] = start;
    }

    /** Takes the operands of the step at a position, and returns where its code starts, theirs included. */
    private int pop(int count, int position) {
        if (count == 0) {
            return position;
        }
        height -= count;
        while (setsEnd > setsBase && sets[setsEnd - FIELDS + FLOOR] > height) {
            setsEnd -= FIELDS;
        }
        return starts[height];
    }

    /** Nothing follows a branch that is always taken but the end of its construct, so its operands may stay. */
    private void visitControl(Item item, int position) {
        if (item instanceof Open(Label label)) {
            int start = pop(label.construct == Opcode.IF ? 1 : 0, position);
            constructs.add(height);
            constructs.add(start);
            constructs.add(setsBase);
            setsBase = setsEnd;
        } else if (item instanceof Close) {
            setsEnd = setsBase;
            setsBase = constructs.popInt();
            int start = constructs.popInt();
            height = constructs.popInt();
            pushResults(position, start);
        } else if (item instanceof Branch(Opcode opcode, Label _) && opcode == Opcode.BR_IF) {
            pop(1, position);
        } else if (item instanceof Bare(Opcode opcode) && opcode == Opcode.I32_EQZ) {
            push(pop(1, position));
        } else if (item instanceof Divide) {
            setsEnd = setsBase;
            height = constructs.peekInt(2);
            pushResults(position, NONE);
        }
    }

    private void visitSet(int position, int value) {
        int start = pop(1, position);
        if (setsEnd == sets.length) {
            sets = Arrays.copyOf(sets, 2 * setsEnd);
        }
        sets[setsEnd + POSITION] = position;
        sets[setsEnd + FLOOR] = height;
        sets[setsEnd + START] = start;
        setsEnd += FIELDS;
        written[webs.of(value)] = position + 1;
    }

    private void visitGet(int position, int value) {
        int web = webs.of(value);
        int set = find(written[web] - 1);
        if (set == NONE || (sets[set + FLOOR] < height && !moveOperandsBelow(set, position))) {
            reads[web]++;
            push(position);
            return;
        }
        int write = sets[set + POSITION];
        boolean isOnlyUse = steps[write] == Step.of(Step.SET, value) && schedule.uses(value) == 1;
        steps[write] = isOnlyUse ? Step.NOTHING : Step.of(Step.TEE, value);
        steps[position] = Step.NOTHING;
        push(sets[set + START]);
        // Values that were set later would now wait above this one.
        for (setsEnd -= FIELDS; set < setsEnd; set += FIELDS) {
            System.arraycopy(sets, set + FIELDS, sets, set, FIELDS);
            sets[set + FLOOR] = height;
        }
    }

    private int find(int write) {
        int lowest = Math.max(setsBase, setsEnd - FIELDS * WINDOW);
        for (int set = setsEnd - FIELDS; set >= lowest && sets[set + POSITION] >= write; set -= FIELDS) {
            if (sets[set + POSITION] == write) {
                return set;
            }
        }
        return NONE;
    }

    /** Tries to move the code of the operands above a set's floor to before the code of its value. */
    private boolean moveOperandsBelow(int set, int get) {
        int destination = sets[set + START];
        int first = starts[sets[set + FLOOR]];
        if (destination == NONE || first <= sets[set + POSITION] || get - first > MAX_STEPS_MOVED) {
            return false;
        }
        for (int position = first; position < get; position++) {
            if (firstMoved[position] != 0 || !canMove(steps[position], destination)) {
                return false;
            }
        }
        for (int position = get - 1; position >= first; position--) {
            moved.add(steps[position]);
            moved.add(firstMoved[destination]);
            firstMoved[destination] = moved.size() - 2;
            steps[position] = Step.NOTHING;
        }
        // Other code can go below them all, but no longer between them.
        Arrays.fill(starts, sets[set + FLOOR], height, NONE);
        starts[sets[set + FLOOR]] = destination;
        sets[set + START] = NONE;
        return true;
    }

    private boolean canMove(int step, int destination) {
        return Step.kind(step) == Step.GET
                ? written[webs.of(Step.subject(step))] <= destination
                : Step.kind(step) == Step.COMPUTE && body.isMovable(Step.subject(step));
    }

    /** Puts the moved steps in their places, and leaves out writes to locals that nothing reads any more. */
    private void rebuild() {
        int[] rebuilt = new int[listing.size()];
        int size = 0;
        for (int position = 0; position < rebuilt.length; position++) {
            for (int link = firstMoved[position]; link != 0; link = moved.getInt(link + 1)) {
                rebuilt[size++] = moved.getInt(link);
            }
            int step = steps[position];
            boolean isIdleTee = Step.kind(step) == Step.TEE && reads[webs.of(Step.subject(step))] == 0;
            if (step != Step.NOTHING && !isIdleTee) {
                rebuilt[size++] = step;
            }
        }
        listing.replace(rebuilt, size);
    }
}
