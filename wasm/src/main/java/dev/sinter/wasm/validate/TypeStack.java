package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The state of the specification's validation algorithm: the types of the operands, the blocks that are open, and the
 * locals without a default that have been set. Its storage is kept from one function to the next.
 */
final class TypeStack {
    static final String LISTED_VALUES = "values that calls, blocks, branches and objects take or give";

    private static final int[] NO_TYPES = {};

    /** An open block. Frames are reused, so one is good only until the next block opens at its depth. */
    static final class Frame {
        private Opcode opener = Opcode.BLOCK;
        private int[] parameters = NO_TYPES;
        private int[] results = NO_TYPES;
        private int floor;
        private int assignmentCount;
        private boolean isUnreachable;

        /** The instruction that started this block, or this arm of it. */
        Opcode opener() {
            return opener;
        }

        int[] parameters() {
            return parameters;
        }

        int[] results() {
            return results;
        }

        /** What a branch to this block carries. */
        int[] labelTypes() {
            return opener == Opcode.LOOP ? parameters : results;
        }
    }

    private final Subtyping subtyping;
    private final List<Frame> frames = new ArrayList<>();
    private final BitSet assigned = new BitSet();
    private final IntArrayList assignments = new IntArrayList();
    private int[] operands = new int[32];
    private int height;
    private int depth;

    /** How many values have been taken or given in lists, as one instruction can do with thousands; and how many may be. */
    private long listedValues;

    private long mostListedValues;

    /** The innermost frame's floor: operands below it belong to outer blocks. */
    private int floor;

    TypeStack(Subtyping subtyping) {
        this.subtyping = subtyping;
    }

    /** Starts over, in the one block that is a function or an expression. */
    void reset(int[] results, long mostListedValues) {
        this.mostListedValues = mostListedValues;
        listedValues = 0;
        height = 0;
        depth = 0;
        forgetAssignments(0);
        open(Opcode.BLOCK, NO_TYPES, results);
    }

    void push(int type) {
        if (height == operands.length) {
            operands = Arrays.copyOf(operands, 2 * height);
        }
        operands[height++] = type;
    }

    long listedValues() {
        return listedValues;
    }

    void countList(int length) {
        listedValues += length;
        Violation.requireAtMost(LISTED_VALUES, listedValues, mostListedValues);
    }

    void pushAll(int[] types) {
        countList(types.length);
        for (int type : types) {
            push(type);
        }
    }

    /** Pops an operand that must match, and returns its own type. */
    int pop(int expected) {
        if (height > floor && operands[height - 1] == expected) {
            height--;
            return expected;
        }
        int found = popOrFail(expected);
        subtyping.require(found, expected);
        return found;
    }

    void popAll(int[] types) {
        countList(types.length);
        for (int i = types.length - 1; i >= 0; i--) {
            pop(types[i]);
        }
    }

    int popAny() {
        return popOrFail(Subtyping.BOTTOM);
    }

    /** Pops a reference of any type, and returns the type that it has if it is not null. */
    int popReference() {
        int vague = ValueType.reference(Subtyping.BOTTOM_HEAP, false);
        int found = popOrFail(vague);
        if (found == Subtyping.BOTTOM) {
            return vague;
        }
        if (!ValueType.isReference(found)) {
            throw Violation.mismatch(Subtyping.text(vague), Subtyping.text(found));
        }
        return ValueType.nonNull(found);
    }

    private int popOrFail(int expected) {
        if (height > floor) {
            return operands[--height];
        }
        if (innermost().isUnreachable) {
            return Subtyping.BOTTOM;
        }
        throw Violation.mismatch(Subtyping.text(expected), "an empty stack");
    }

    /** Checks that the topmost operands match, and leaves them as they are. */
    void peekAll(int[] types) {
        int before = height;
        popAll(types);
        height = before;
    }

    boolean isInBlock() {
        return depth > 0;
    }

    Frame innermost() {
        return frames.get(depth - 1);
    }

    Frame outermost() {
        return frames.getFirst();
    }

    Frame label(int label) {
        Violation.requireIndex("label", label, depth);
        return frames.get(depth - 1 - label);
    }

    /** Opens a block with no operands in it yet. */
    void open(Opcode opener, int[] parameters, int[] results) {
        if (depth == frames.size()) {
            Violation.requireAtMost("nested blocks", depth, InputLimits.BLOCK_DEPTH);
            frames.add(new Frame());
        }
        Frame frame = frames.get(depth++);
        frame.opener = opener;
        frame.parameters = parameters;
        frame.results = results;
        frame.floor = height;
        frame.assignmentCount = assignments.size();
        frame.isUnreachable = false;
        floor = height;
    }

    /** Closes the innermost block, which must hold its results and nothing else, and pops them. */
    Frame close() {
        Frame frame = innermost();
        popAll(frame.results);
        if (height > floor) {
            throw Violation.mismatch("no more operands in the block", Subtyping.text(operands[height - 1]));
        }
        forgetAssignments(frame.assignmentCount);
        depth--;
        floor = depth == 0 ? 0 : innermost().floor;
        return frame;
    }

    /** The rest of the block cannot run, so it may pop whatever it likes. */
    void markUnreachable() {
        height = floor;
        innermost().isUnreachable = true;
    }

    boolean isAssigned(int local) {
        return assigned.get(local);
    }

    /** Notes that a local has a value until the innermost block ends. */
    void assign(int local) {
        if (!assigned.get(local)) {
            assigned.set(local);
            assignments.add(local);
        }
    }

    private void forgetAssignments(int kept) {
        while (assignments.size() > kept) {
            assigned.clear(assignments.popInt());
        }
    }
}
