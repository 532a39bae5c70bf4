package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.wasm.code.Opcode;
import java.util.Arrays;

/**
 * Conditional constant propagation through loops, which finds what the simplifier's single walk cannot: that a loop's
 * parameter keeps its first value because the code that would change it never runs, or changes it to the same.
 *
 * <p>A sweep assumes that every such parameter keeps its first value, and works out the values and the live edges that
 * follow. An assumption that a live back edge contradicts is given up, and the sweep is repeated. Those that survive a
 * sweep hold by induction on the iterations.
 */
public final class ConstantPropagator {
    private static final int NONE = Body.NONE;

    /** A function that has not settled by then is left as it is. */
    private static final int MAX_SWEEPS = 6;

    private final Body body;
    private final ControlFlow flow;

    /** For each value, the earliest that it is known to equal, and its bits if it is a known integer. */
    private final int[] equals;

    private final long[] integers;
    private final boolean[] varies;
    private final boolean[] isLiveEdge;
    private final boolean[] isLiveBlock;

    private ConstantPropagator(Body body) {
        this.body = body;
        flow = body.flow();
        equals = new int[body.valueCount()];
        integers = new long[body.valueCount()];
        varies = new boolean[body.valueCount()];
        isLiveEdge = new boolean[body.edgeCount()];
        isLiveBlock = new boolean[body.blockCount()];
    }

    public static void run(Body body) {
        if (!hasLoopWithParameters(body) || !body.flow().dominators().isReducible()) {
            return;
        }
        ConstantPropagator pass = new ConstantPropagator(body);
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            pass.sweep();
            int refuted = pass.refute();
            if (refuted == 0) {
                pass.apply();
                return;
            }
        }
    }

    private static boolean hasLoopWithParameters(Body body) {
        ControlFlow flow = body.flow();
        for (int block : flow.order()) {
            if (block != Body.ENTRY
                    && body.parameterCount(block) > 0
                    && flow.isRetreating(flow.incomingEdge(block, flow.predecessorCount(block) - 1))) {
                return true;
            }
        }
        return false;
    }

    private void sweep() {
        Arrays.fill(isLiveEdge, false);
        for (int block : flow.order()) {
            isLiveBlock[block] = block == Body.ENTRY;
            for (int p = 0; p < flow.predecessorCount(block); p++) {
                isLiveBlock[block] |= isLiveEdge[flow.incomingEdge(block, p)];
            }
            if (isLiveBlock[block]) {
                visit(block);
            }
        }
    }

    private void visit(int block) {
        for (int i = 0; i < body.parameterCount(block); i++) {
            int parameter = body.parameter(block, i);
            int agreed = varies[parameter] ? NONE : agreedArgument(block, i);
            equals[parameter] = agreed == NONE ? parameter : equals[agreed];
            integers[parameter] = agreed == NONE ? Integers.UNKNOWN : integers[agreed];
        }
        for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
            equals[instruction] = instruction;
            integers[instruction] = evaluate(instruction);
        }
        int taken = decidedSuccessor(block);
        for (int i = 0; i < body.successorCount(block); i++) {
            isLiveEdge[body.edge(block, i)] = taken == NONE || taken == i;
        }
    }

    /** An argument that equals those of all edges known to be live so far, or NONE. */
    private int agreedArgument(int block, int index) {
        int agreed = NONE;
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            if (isLiveEdge[edge]) {
                if (agreed != NONE && !areEqual(agreed, body.argument(edge, index))) {
                    return NONE;
                }
                agreed = body.argument(edge, index);
            }
        }
        return agreed;
    }

    private boolean areEqual(int one, int other) {
        return Integers.isExact(integers[one])
                ? integers[one] == integers[other]
                : Constants.areSame(body, equals[one], equals[other]);
    }

    private long evaluate(int instruction) {
        if (Integers.isLiteral(body, instruction)) {
            return body.immediate(instruction);
        }
        if (body.opcode(instruction) == Opcode.SELECT && integers[body.operand(instruction, 2)] != Integers.UNKNOWN) {
            int chosen = body.operand(instruction, integers[body.operand(instruction, 2)] != 0 ? 0 : 1);
            equals[instruction] = equals[chosen];
            return integers[chosen];
        }
        if (!Integers.isFoldable(body, instruction)) {
            return Integers.UNKNOWN;
        }
        long second = body.operandCount(instruction) == 1 ? 0 : integers[body.operand(instruction, 1)];
        return Integers.fold(body.opcode(instruction), integers[body.operand(instruction, 0)], second);
    }

    private int decidedSuccessor(int block) {
        int terminator = body.last(block);
        return body.successorCount(block) > 1
                ? Integers.successor(body, terminator, integers[body.operand(terminator, 0)])
                : NONE;
    }

    /** Gives up the assumptions that a back edge contradicts, and counts them. */
    private int refute() {
        int refuted = 0;
        for (int block : flow.order()) {
            int edges = flow.predecessorCount(block);
            if (edges == 0 || !isLiveBlock[block] || !flow.isRetreating(flow.incomingEdge(block, edges - 1))) {
                continue;
            }
            for (int i = 0; i < body.parameterCount(block); i++) {
                int parameter = body.parameter(block, i);
                if (equals[parameter] != parameter) {
                    varies[parameter] = agreedArgument(block, i) == NONE;
                    refuted += varies[parameter] ? 1 : 0;
                }
            }
        }
        return refuted;
    }

    /** Replaces parameters and folds branches. The simplifier will fold the operations that follow from them. */
    private void apply() {
        Substitution substitution = new Substitution(body);
        for (int block : flow.order()) {
            if (!isLiveBlock[block]) {
                continue;
            }
            for (int i = 0; i < body.parameterCount(block); i++) {
                int parameter = body.parameter(block, i);
                if (equals[parameter] != parameter) {
                    substitution.replace(parameter, replacement(parameter, block));
                }
            }
            int taken = decidedSuccessor(block);
            if (taken != NONE) {
                body.replaceByJump(block, body.edge(block, taken));
            }
        }
        substitution.apply();
    }

    /** Constants agree by their bits, so the one that stands for them need not dominate the block. */
    private int replacement(int parameter, int block) {
        if (Integers.isExact(integers[parameter])) {
            return Edits.insertInteger(body, body.first(block), body.type(parameter), integers[parameter]);
        }
        return Edits.availableAt(body, body.first(block), equals[parameter]);
    }
}
