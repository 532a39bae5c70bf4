package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Negations;

import dev.sinter.ir.ssa.Body;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * A body's instructions as steps of the stack machine, block after block in reverse postorder. A step's index is its
 * position, in which live ranges are measured. Each block starts with an empty step where its parameters arrive, and
 * ends with one where its edges leave; there the terminator's operands are on the stack.
 */
final class Schedule {
    static final int NOTHING = 0;

    /** Runs the value's instruction on operands that are on the stack. */
    static final int COMPUTE = 1;

    /** Runs the opposite of the value's comparison. */
    static final int COMPUTE_NEGATED = 2;

    static final int GET = 3;
    static final int SET = 4;
    static final int TEE = 5;
    static final int DROP = 6;

    private static final int KIND_BITS = 3;

    private final Body body;
    private final int[] uses;
    private final int[] entries;
    private final int[] exits;
    private final int[] conditions;
    private int[] steps;
    private int[] heights;
    private int size;

    Schedule(Body body, int[] uses) {
        this.body = body;
        this.uses = uses;
        entries = new int[body.blockCount()];
        exits = new int[body.blockCount()];
        conditions = new int[body.blockCount()];
        steps = new int[body.valueCount() + 16];
        heights = new int[steps.length];
    }

    int size() {
        return size;
    }

    int kind(int position) {
        return steps[position] & (1 << KIND_BITS) - 1;
    }

    int value(int position) {
        return steps[position] >> KIND_BITS;
    }

    int entry(int block) {
        return entries[block];
    }

    int exit(int block) {
        return exits[block];
    }

    /** How many operands and arguments name the value. A constant's arguments do not count: copies recompute it. */
    int uses(int value) {
        return uses[value];
    }

    /** How many values are on the stack after a step. */
    int heightAfter(int position) {
        return heights[position];
    }

    void setHeightAfter(int position, int height) {
        heights[position] = height;
    }

    void setKind(int position, int kind) {
        steps[position] = value(position) << KIND_BITS | kind;
    }

    /** Turns a block's first step into the one that deals with a parameter that arrives on the stack. */
    void receive(int block, int kind, int parameter) {
        steps[entries[block]] = parameter << KIND_BITS | kind;
    }

    void add(int kind, int value) {
        if (size == steps.length) {
            steps = Arrays.copyOf(steps, 2 * size);
            heights = Arrays.copyOf(heights, 2 * size);
        }
        steps[size++] = value << KIND_BITS | kind;
    }

    void startBlock(int block) {
        entries[block] = size;
        conditions[block] = Body.NONE;
        add(NOTHING, 0);
    }

    /** Reverses the steps of the block that is being added. */
    void reverse(int block) {
        IntArrays.reverse(steps, entries[block] + 1, size);
    }

    void endBlock(int block) {
        exits[block] = size;
        add(NOTHING, 0);
    }

    /** Notes the step that computes a branch's condition, for that branch alone. */
    void setCondition(int block, int position) {
        conditions[block] = position;
    }

    /** Whether {@link #negateCondition} can do its work at no cost in bytes. */
    boolean canNegateCondition(int block) {
        return conditions[block] != Body.NONE && Negations.of(body.opcode(value(conditions[block]))) != null;
    }

    void negateCondition(int block) {
        setKind(conditions[block], COMPUTE_NEGATED);
    }
}
