package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;

/**
 * What is known on arriving in a block along one edge: its arguments, and the tests that were passed on the way from the
 * block's immediate dominator. Anything above that holds on every edge, and is no reason to tell them apart.
 */
final class Arrival {
    private static final int NONE = Body.NONE;

    /** How many dominators of the edge are searched for tests. */
    private static final int MAX_CLIMB = 6;

    /** How deep a condition is evaluated. */
    private static final int MAX_DEPTH = 3;

    private final Body body;
    private final Parameters parameters;
    private final ControlFlow flow;

    // The values that branches have tested, and whether each was found to be other than zero.
    private final int[] tests = new int[MAX_CLIMB + 1];
    private final boolean[] outcomes = new boolean[MAX_CLIMB + 1];
    private int testCount;
    private int edge;
    private int block;

    Arrival(Body body) {
        this.body = body;
        parameters = new Parameters(body);
        flow = body.flow();
    }

    /** The position of the edge by which control must leave the target of this one, or NONE. */
    int successorAfter(int incoming) {
        edge = incoming;
        block = body.target(incoming);
        gatherTests();
        int terminator = body.last(block);
        return Integers.successor(body, terminator, evaluate(body.operand(terminator, 0), true, 0));
    }

    private void gatherTests() {
        testCount = 0;
        addTest(edge);
        int top = flow.dominators().parent(block);
        int above = body.source(edge);
        for (int climbed = 0; climbed < MAX_CLIMB && above != top; climbed++) {
            if (flow.predecessorCount(above) == 1) {
                addTest(flow.incomingEdge(above, 0));
            }
            above = flow.dominators().parent(above);
        }
    }

    private void addTest(int taken) {
        int source = body.source(taken);
        if (body.opcode(body.last(source)) == Opcode.BRANCH) {
            tests[testCount] = body.operand(body.last(source), 0);
            outcomes[testCount++] = taken == body.edge(source, 0);
        }
    }

    /**
     * What is known of a value, either after the edge or before it. The two differ for the block's own values, of which
     * a back edge knows the last iteration's.
     */
    private long evaluate(int value, boolean isAfter, int depth) {
        if (Constants.isInteger(body, value)) {
            return body.immediate(value);
        }
        boolean isNew = isAfter && body.block(value) == block;
        if (isNew && body.opcode(value) == Opcode.PARAMETER) {
            return evaluate(before(value, true), false, depth);
        }
        long known = isNew ? Integers.UNKNOWN : tested(value);
        if (known != Integers.UNKNOWN || depth == MAX_DEPTH || !Integers.isFoldable(body, value)) {
            return known;
        }
        if (Negations.of(body.opcode(value)) != null) {
            known = compared(value, isNew);
        }
        long first = known == Integers.UNKNOWN ? evaluate(body.operand(value, 0), isNew, depth + 1) : Integers.UNKNOWN;
        if (first == Integers.UNKNOWN) {
            return known;
        }
        long second = body.operandCount(value) == 1 ? 0 : evaluate(body.operand(value, 1), isNew, depth + 1);
        return Integers.fold(body.opcode(value), first, second);
    }

    /** The value before the edge that equals this one, or NONE. */
    private int before(int value, boolean isAfter) {
        if (!isAfter || body.block(value) != block || body.opcode(value).has(Traits.CONSTANT)) {
            return value;
        }
        return body.opcode(value) == Opcode.PARAMETER ? parameters.argumentFor(edge, value) : NONE;
    }

    /** What the tests say about a value itself. */
    private long tested(int value) {
        for (int i = 0; i < testCount; i++) {
            int test = tests[i];
            Opcode opcode = body.opcode(test);
            if (test == value) {
                return outcomes[i] ? Integers.NOT_ZERO : 0;
            }
            if (body.operandCount(test) == 0 || body.operand(test, 0) != value) {
                continue;
            }
            if (opcode == Opcode.I32_EQZ || opcode == Opcode.I64_EQZ) {
                return outcomes[i] ? 0 : Integers.NOT_ZERO;
            }
            boolean isEqual = outcomes[i]
                    ? opcode == Opcode.I32_EQ || opcode == Opcode.I64_EQ
                    : opcode == Opcode.I32_NE || opcode == Opcode.I64_NE;
            if (isEqual && Constants.isInteger(body, body.operand(test, 1))) {
                return body.immediate(body.operand(test, 1));
            }
        }
        return Integers.UNKNOWN;
    }

    /** The result of a comparison, if it or its opposite was tested. */
    private long compared(int comparison, boolean isAfter) {
        int left = before(body.operand(comparison, 0), isAfter);
        int right = before(body.operand(comparison, 1), isAfter);
        for (int i = 0; i < testCount && left != NONE && right != NONE; i++) {
            boolean isSame = body.opcode(tests[i]) == body.opcode(comparison);
            if ((isSame || body.opcode(tests[i]) == Negations.of(body.opcode(comparison)))
                    && Constants.areSame(body, left, body.operand(tests[i], 0))
                    && Constants.areSame(body, right, body.operand(tests[i], 1))) {
                return isSame == outcomes[i] ? 1 : 0;
            }
        }
        return Integers.UNKNOWN;
    }
}
