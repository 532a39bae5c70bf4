package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.type.Declarations;
import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * Leaves a value on the operand stack, under the statements that follow it, instead of setting a local and getting it
 * back. That works when the stack is as high at the get as after the set, and never lower in between. Nothing moves,
 * so effects do not matter.
 */
final class StackForwarding {
    /** How many of the latest sets are considered for a get. */
    private static final int WINDOW = 16;

    private final Body body;
    private final Declarations declarations;
    private final Schedule schedule;

    /** The sets whose value could still be on the stack: their positions, and the heights below those values. */
    private int[] sets = new int[WINDOW];

    private int[] floors = new int[WINDOW];
    private int count;

    StackForwarding(Body body, Declarations declarations, Schedule schedule) {
        this.body = body;
        this.declarations = declarations;
        this.schedule = schedule;
    }

    /** Rewrites a block's steps, and records the stack's height after each. */
    void run(int block) {
        count = 0;
        int height = 0;
        boolean changed = false;
        for (int position = schedule.entry(block); position < schedule.exit(block); position++) {
            int floor = height - pops(position);
            while (count > 0 && floors[count - 1] > floor) {
                count--;
            }
            height = floor + pushes(position);
            schedule.setHeightAfter(position, height);
            if (schedule.kind(position) == Schedule.SET) {
                sets = IntArrays.grow(sets, count + 1);
                floors = IntArrays.grow(floors, count + 1);
                sets[count] = position;
                floors[count++] = height;
            } else if (schedule.kind(position) == Schedule.GET) {
                changed |= forward(position, floor);
            }
        }
        if (changed) {
            measure(block);
        }
    }

    private boolean forward(int get, int floor) {
        int value = schedule.value(get);
        for (int i = count - 1; i >= Math.max(0, count - WINDOW) && floors[i] == floor; i--) {
            if (schedule.value(sets[i]) == value) {
                schedule.setKind(sets[i], schedule.uses(value) > 1 ? Schedule.TEE : Schedule.NOTHING);
                schedule.setKind(get, Schedule.NOTHING);
                // Values that were set later would now wait above this one.
                for (count--; i < count; i++) {
                    sets[i] = sets[i + 1];
                    floors[i] = floor + 1;
                }
                return true;
            }
        }
        return false;
    }

    private void measure(int block) {
        int height = 0;
        for (int position = schedule.entry(block); position < schedule.exit(block); position++) {
            height += pushes(position) - pops(position);
            schedule.setHeightAfter(position, height);
        }
    }

    private int pops(int position) {
        return switch (schedule.kind(position)) {
            case Schedule.COMPUTE -> body.operandCount(schedule.value(position));
            case Schedule.SET, Schedule.TEE, Schedule.DROP -> 1;
            default -> 0;
        };
    }

    private int pushes(int position) {
        return switch (schedule.kind(position)) {
            case Schedule.COMPUTE -> Typing.resultCount(body, declarations, schedule.value(position));
            case Schedule.GET, Schedule.TEE -> 1;
            default -> 0;
        };
    }
}
