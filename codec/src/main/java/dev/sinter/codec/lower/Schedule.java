package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A body's instructions as {@link Step}s, block after block in reverse postorder. A step's index is its
 * position, in which live ranges are measured. Each block starts with an empty step where its parameters arrive, and
 * ends with one where its edges leave; there the terminator's operands are on the stack.
 */
final class Schedule {
    private final Body body;
    private final int[] uses;
    private final int[] entries;
    private final int[] exits;
    private final int[] conditions;
    private final int[] arrivals;
    private final BitSet startsThrower = new BitSet(0);
    final Unwinding unwinding;
    private int[] steps;
    private int size;

    Schedule(Body body, int[] uses, Unwinding unwinding) {
        this.unwinding = unwinding;
        arrivals = new int[body.blockCount()];
        this.body = body;
        this.uses = uses;
        entries = new int[body.blockCount()];
        exits = new int[body.blockCount()];
        conditions = new int[body.blockCount()];
        steps = new int[3 * body.valueCount() / 2 + 2 * body.blockCount()];
    }

    int size() {
        return size;
    }

    int step(int position) {
        return steps[position];
    }

    int kind(int position) {
        return Step.kind(steps[position]);
    }

    int value(int position) {
        return Step.subject(steps[position]);
    }

    int entry(int block) {
        return entries[block];
    }

    int exit(int block) {
        return exits[block];
    }

    /** The position after the steps that take a block's values from a catch or a {@code try_call}. */
    int settled(int block) {
        return entries[block] + arrivals[block];
    }

    void setArrivals(int block, int count) {
        arrivals[block] = count == 0 ? 0 : 1 + count;
    }

    /** Whether a statement that may need a construct for its exceptions starts here. */
    boolean startsThrower(int position) {
        return startsThrower.get(position);
    }

    void markThrower(int position) {
        startsThrower.set(position);
    }

    /** How many operands and arguments name the value. A constant's arguments do not count: copies recompute it. */
    int uses(int value) {
        return uses[value];
    }

    /** Whether the stack is empty after a step of a block that ends in a jump, or before a get in any block. */
    boolean endsStatement(int position) {
        return switch (kind(position)) {
            case Step.NOTHING -> true;
            case Step.SET, Step.DROP -> kind(position + 1) != Step.SET && kind(position + 1) != Step.DROP;
            case Step.COMPUTE -> body.type(value(position)) == ValueType.VOID;
            default -> false;
        };
    }

    void setKind(int position, int kind) {
        steps[position] = Step.of(kind, value(position));
    }

    /** Turns a block's first step into the one that deals with a parameter that arrives on the stack. */
    void receive(int block, int kind, int parameter) {
        steps[entries[block]] = Step.of(kind, parameter);
    }

    void add(int kind, int value) {
        if (size == steps.length) {
            steps = Arrays.copyOf(steps, 2 * size);
        }
        steps[size++] = Step.of(kind, value);
    }

    void startBlock(int block) {
        entries[block] = size;
        conditions[block] = Body.NONE;
        add(Step.NOTHING, 0);
    }

    /** Reverses the steps of the block that is being added. */
    void reverse(int block) {
        IntArrays.reverse(steps, entries[block] + 1, size);
    }

    void endBlock(int block) {
        exits[block] = size;
        add(Step.NOTHING, 0);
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
        setKind(conditions[block], Step.COMPUTE_NEGATED);
    }
}
