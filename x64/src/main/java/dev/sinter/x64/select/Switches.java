package dev.sinter.x64.select;

import static dev.sinter.rules.Selection.ABSENT;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes a switch from comparisons, a test of one bit, or a jump table. The switch's own block is the last it starts. */
final class Switches {
    private static final int MAX_COMPARISONS = 3;
    private static final int MAX_SPARSE_COMPARISONS = 6;

    /** A table is sparse if it would have more entries than this for each run. */
    private static final int SPARSE_ENTRIES = 40;

    /** Consecutive cases with the same successor, other than the default one. */
    private record Run(int first, int last, int successor) {}

    private final Body body;
    private final Draft draft;
    private final Builder builder;
    private final Edges edges;
    private final int instruction;
    private final int block;
    private final int selector;
    private final int fallback;
    private final float frequency;
    private final List<Run> runs = new ArrayList<>();

    Switches(Body body, Draft draft, Builder builder, Edges edges, float frequency) {
        this.body = body;
        this.draft = draft;
        this.builder = builder;
        this.edges = edges;
        this.frequency = frequency;
        instruction = builder.root();
        block = body.block(instruction);
        selector = builder.value(body.operand(instruction, 0), false);
        int count = body.caseCount(instruction) - 1;
        fallback = body.caseSuccessor(instruction, count);
        for (int first = 0, next = 1; first < count; next++) {
            int successor = body.caseSuccessor(instruction, first);
            if (next == count || body.caseSuccessor(instruction, next) != successor) {
                if (successor != fallback) {
                    runs.add(new Run(first, next - 1, successor));
                }
                first = next;
            }
        }
    }

    void select() {
        if (runs.isEmpty()) {
            draft.startBlock(frequency);
            edges.jump(body.edge(block, fallback));
            return;
        }
        int entries = runs.getLast().last() + 1;
        boolean isSparse = entries > SPARSE_ENTRIES * runs.size();
        if (runs.size() > 2 && entries <= Long.SIZE && haveOneSuccessor()) {
            testBit(entries);
        } else if (runs.size() <= (isSparse ? MAX_SPARSE_COMPARISONS : MAX_COMPARISONS)) {
            compareInTurn();
        } else {
            jumpThroughTable(entries);
        }
    }

    private boolean haveOneSuccessor() {
        for (Run run : runs) {
            if (run.successor() != runs.getFirst().successor()) {
                return false;
            }
        }
        return true;
    }

    /** An edge may be taken from several places, so each gets a block of its own. */
    private int leave(int successor) {
        return edges.split(body.edge(block, successor));
    }

    private void compareInTurn() {
        int otherwise = leave(fallback);
        float reaching = edges.frequency(body.edge(block, fallback));
        for (int i = runs.size() - 1; i >= 0; i--) {
            Run run = runs.get(i);
            int taken = leave(run.successor());
            reaching += edges.frequency(body.edge(block, run.successor()));
            int test = draft.startBlock(i == 0 ? frequency : Math.min(frequency, reaching));
            if (run.first() == run.last()) {
                compare(selector, run.first());
                edges.branch(Condition.E, taken, otherwise);
            } else {
                int offset = run.first() == 0
                        ? selector
                        : builder.add(Instruction.ADD_IMMEDIATE, Integer.BYTES, selector, ABSENT, -run.first());
                compare(offset, run.last() - run.first());
                edges.branch(Condition.BE, taken, otherwise);
            }
            otherwise = test;
        }
    }

    private void testBit(int entries) {
        long members = 0;
        for (Run run : runs) {
            members |= (2L << run.last()) - (1L << run.first());
        }
        int otherwise = leave(fallback);
        int taken = leave(runs.getFirst().successor());
        draft.startBlock(frequency);
        builder.add(Instruction.BT, Long.BYTES, builder.constant(ValueType.I64, members, 0), selector, 0);
        edges.branch(Condition.B, taken, otherwise);
        if (!isSelectorBelow(Long.SIZE)) {
            checkRange(entries);
        }
    }

    private void jumpThroughTable(int bound) {
        // A table that covers every selector still gets an entry for the default, whose block must stay reachable.
        boolean isComplete = isSelectorBelow(2L * bound);
        int entries = isComplete ? Math.max(bound, (int) greatestSelector()) + 1 : bound;
        int[] cases = new int[entries];
        int[] positions = new int[body.successorCount(block)];
        Arrays.fill(positions, -1);
        IntArrayList successors = new IntArrayList();
        for (int i = 0; i < entries; i++) {
            int successor = body.successorFor(instruction, i);
            if (positions[successor] < 0) {
                positions[successor] = successors.size();
                successors.add(leave(successor));
            }
            cases[i] = positions[successor];
        }
        int table = draft.startBlock(frequency);
        builder.copyTo(Registers.R10, selector, Operands.ALL_BITS);
        draft.add(
                Instruction.SWITCH,
                0,
                MachineFunction.NONE,
                MachineFunction.NONE,
                draft.tables().addJumpTable(cases));
        draft.code().setSuccessors(table, successors.toIntArray());
        if (!isComplete) {
            checkRange(entries);
        }
    }

    private boolean isSelectorBelow(long bound) {
        return Long.compareUnsigned(greatestSelector(), bound) < 0;
    }

    private long greatestSelector() {
        return builder.umax(body.operand(instruction, 0));
    }

    /** Lets only selectors below a bound reach the current block. */
    private void checkRange(int bound) {
        int within = draft.currentBlock();
        int beyond = leave(fallback);
        draft.startBlock(frequency);
        compare(selector, bound);
        edges.branch(Condition.B, within, beyond);
    }

    private void compare(int operand, int constant) {
        builder.add(Instruction.CMP_IMMEDIATE, Integer.BYTES, operand, ABSENT, constant);
    }
}
