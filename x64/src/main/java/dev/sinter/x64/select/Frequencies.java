package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.wasm.code.Opcode;
import java.util.Arrays;

/**
 * Guesses how often each block runs. Each edge gets a probability from what it tests and where it leads. Flow is then
 * pushed through the blocks in order, and multiplied at a loop's header by the turns that the flow back to it implies.
 */
final class Frequencies {
    // Weights of an edge, against 1 for an ordinary one.
    private static final float TOWARDS_TRAP = 1e-4f;
    private static final float ON_EXCEPTION = 1e-3f;
    private static final float LEAVING_LOOP = 1 / 15f;
    private static final float ON_EQUALITY = 0.6f;

    private static final float MOST_TURNS = 32;

    /** Each pass makes one more level of nested loops exact. */
    private static final int MOST_PASSES = 6;

    // Bounds that keep sums and products of frequencies finite and above zero.
    private static final float LEAST = 1e-9f;
    private static final float MOST = 1e12f;

    private final Body body;
    private final ControlFlow flow;
    private final Loops loops;
    private final float[] probabilities;
    private final float[] frequencies;
    private final float[] turns;

    private Frequencies(Body body) {
        this.body = body;
        this.flow = body.flow();
        this.loops = flow.loops();
        this.probabilities = new float[body.edgeCount()];
        this.frequencies = new float[body.edgeCount()];
        this.turns = new float[body.blockCount()];
        Arrays.fill(turns, 1);
    }

    /** For each edge, how many times it is taken in one call. A block's frequency is the sum over its incoming edges. */
    static float[] ofEdges(Body body) {
        return new Frequencies(body).run();
    }

    private float[] run() {
        int[] order = flow.order();
        boolean[] isDoomed = new boolean[body.blockCount()];
        int depth = 0;
        for (int i = order.length - 1; i >= 0; i--) {
            isDoomed[order[i]] = weighEdges(order[i], isDoomed);
            depth = Math.max(depth, loops.depth(order[i]));
        }
        propagate();
        for (int pass = 1; pass <= depth && pass < MOST_PASSES; pass++) {
            countTurns();
            propagate();
        }
        return frequencies;
    }

    /** Sets the probabilities of a block's edges, and returns whether every way from it ends in a trap. */
    private boolean weighEdges(int block, boolean[] isDoomed) {
        int count = body.successorCount(block);
        boolean isAllDoomed = count > 0 || body.opcode(body.last(block)) == Opcode.UNREACHABLE;
        int loop = loops.innermost(block);
        int onEquality = edgeOnEquality(body.last(block));
        float total = 0;
        for (int i = 0; i < count; i++) {
            int target = body.successor(block, i);
            boolean leavesLoop = loop != Body.NONE && !loops.contains(loop, target);
            float weight = leavesLoop ? LEAVING_LOOP : isDoomed[target] ? TOWARDS_TRAP : 1;
            weight *= i == onEquality ? ON_EQUALITY : 1;
            weight *= i == 0 && Calls.endsInTryCall(body, block) ? ON_EXCEPTION : 1;
            probabilities[body.edge(block, i)] = weight;
            total += weight;
            isAllDoomed &= isDoomed[target];
        }
        for (int i = 0; i < count; i++) {
            probabilities[body.edge(block, i)] /= total;
        }
        return isAllDoomed;
    }

    /** The position of the edge that a branch takes when two integers are equal, which they seldom are. */
    private int edgeOnEquality(int terminator) {
        if (body.opcode(terminator) != Opcode.BRANCH) {
            return Body.NONE;
        }
        return switch (body.opcode(body.operand(terminator, 0))) {
            case I32_EQ, I64_EQ, I32_EQZ, I64_EQZ -> 0;
            case I32_NE, I64_NE, I32_LOAD, CALL, PARAMETER -> 1;
            default -> Body.NONE;
        };
    }

    private void propagate() {
        for (int block : flow.order()) {
            float frequency = block == Body.ENTRY ? 1 : inflow(block, false) * turns[block];
            for (int i = 0; i < body.successorCount(block); i++) {
                int edge = body.edge(block, i);
                frequencies[edge] = Math.clamp(frequency * probabilities[edge], LEAST, MOST);
            }
        }
    }

    private void countTurns() {
        for (int block : flow.order()) {
            if (loops.isHeader(block)) {
                float returning = inflow(block, true) / (inflow(block, false) * turns[block]);
                turns[block] = 1 / Math.max(1 - returning, 1 / MOST_TURNS);
            }
        }
    }

    private float inflow(int block, boolean isRetreating) {
        float sum = 0;
        for (int i = 0; i < flow.predecessorCount(block); i++) {
            int edge = flow.incomingEdge(block, i);
            sum += flow.isRetreating(edge) == isRetreating ? frequencies[edge] : 0;
        }
        return sum;
    }
}
