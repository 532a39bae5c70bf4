package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Sends an edge past a branch or switch whose outcome is known on {@link Arrival}. The edge goes to a copy of the block
 * that ends in a jump; often nothing is left of that copy once dead code has gone.
 *
 * <p>Each run goes through the same instructions as before, so all edges can be judged first and moved afterwards. A
 * loop's header is copied only on the way out of its loop, since any other copy would be a second entry.
 */
public final class JumpThreader {
    private static final int NONE = Body.NONE;

    /** Longer blocks are not copied. */
    private static final int MAX_INSTRUCTIONS = 16;

    /** The bytes by which one block's copies may make the code grow. */
    private static final int GROWTH_AT_O2 = 4;

    private static final int GROWTH_AT_O3 = 32;

    private final Body body;
    private final ControlFlow flow;
    private final Arrival arrival;
    private final int allowance;

    /** For each edge, one more than the position of the edge that follows it, or zero. */
    private final int[] outcomes;

    private final IntArrayList chosen = new IntArrayList(0);
    private int @Nullable [] uses;

    private JumpThreader(Body body, Goal goal) {
        this.body = body;
        flow = body.flow();
        arrival = new Arrival(body);
        outcomes = new int[body.edgeCount()];
        allowance = goal.level().favoursSize() ? 0 : goal.level() == Level.O3 ? GROWTH_AT_O3 : GROWTH_AT_O2;
    }

    public static void run(Body body, Goal goal) {
        if (body.flow().order().length > 1) {
            new JumpThreader(body, goal).threadAll();
        }
    }

    private void threadAll() {
        for (int block : flow.order()) {
            if (flow.predecessorCount(block) > 1
                    && body.successorCount(block) > 1
                    && body.endsInChoice(block)
                    && !Handlers.isHandler(body, block)
                    && isShort(block)
                    && judgeEdges(block)
                    && saving(block) + allowance >= 0) {
                chosen.add(block);
            }
        }
        if (chosen.isEmpty() || !flow.dominators().isReducible()) {
            return;
        }
        BlockCopier copier = new BlockCopier(body);
        // Later blocks go first, so that a copy inherits an edge that has been threaded already.
        while (!chosen.isEmpty()) {
            thread(chosen.popInt(), copier);
        }
        copier.finish();
    }

    private boolean isShort(int block) {
        int instruction = body.first(block);
        for (int count = 0; count < MAX_INSTRUCTIONS && instruction != NONE; count++) {
            instruction = body.next(instruction);
        }
        return instruction == NONE;
    }

    private boolean judgeEdges(int block) {
        boolean isAnyKnown = false;
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            int successor = arrival.successorAfter(edge);
            if (successor != NONE && !staysInOwnLoop(block, body.successor(block, successor))) {
                outcomes[edge] = successor + 1;
                isAnyKnown = true;
            }
        }
        return isAnyKnown;
    }

    private boolean staysInOwnLoop(int block, int successor) {
        return flow.isRetreating(flow.incomingEdge(block, flow.predecessorCount(block) - 1))
                && (!flow.loops().isHeader(block) || flow.loops().contains(block, successor));
    }

    /** About how many bytes threading all known edges of a block saves. */
    private int saving(int block) {
        int terminator = body.last(block);
        int test = privateSize(body.operand(terminator, 0), block);
        int rest = size(block) - test;
        int flag = flagOf(body.operand(terminator, 0), block);
        boolean[] isTaken = new boolean[body.successorCount(block)];
        int saving = 0;
        int unknown = 0;
        int newLabels = 0;
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            int successor = outcomes[edge] - 1;
            if (successor == NONE) {
                unknown++;
                continue;
            }
            if (flag != NONE && Constants.isInteger(body, body.argument(edge, flag))) {
                saving += Prices.push(body, body.argument(edge, flag)) + Prices.CONSTANT_PASSED;
            }
            if (!isTaken[successor]) {
                isTaken[successor] = true;
                saving -= rest;
                newLabels += flow.predecessorCount(body.successor(block, successor)) == 1 ? 1 : 0;
            }
        }
        if (unknown == 0) {
            return saving + rest + test + Prices.BRANCH + Prices.LABEL;
        }
        return saving + ((unknown == 1 ? 1 : 0) - newLabels) * Prices.LABEL;
    }

    /** The bytes of the block without its edges. */
    private int size(int block) {
        int size = 0;
        for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
            if (body.opcode(instruction).has(Traits.CONSTANT)) {
                continue;
            }
            if (instruction != body.last(block)) {
                size += Prices.of(body, instruction) + (uses()[instruction] > 1 ? Prices.LOCAL : 0);
            }
            for (int i = 0; i < body.operandCount(instruction); i++) {
                int operand = body.operand(instruction, i);
                size += isPrivate(operand, block) ? 0 : Prices.push(body, operand);
            }
        }
        return size;
    }

    /** The bytes that go when a value's user does. */
    private int privateSize(int value, int block) {
        if (!isPrivate(value, block)) {
            return Prices.push(body, value);
        }
        if (!body.isMovable(value)) {
            // An effect stays, and its result is dropped.
            return -1;
        }
        int size = Prices.of(body, value);
        for (int i = 0; i < body.operandCount(value); i++) {
            size += privateSize(body.operand(value, i), block);
        }
        return size;
    }

    private boolean isPrivate(int value, int block) {
        return body.block(value) == block && uses()[value] == 1 && body.operandCount(value) > 0;
    }

    /** The position of a parameter that serves this condition alone, or NONE. */
    private int flagOf(int condition, int block) {
        int value = condition;
        while (isPrivate(value, block)) {
            value = body.operand(value, 0);
        }
        int position = body.parameterCount(block) - 1;
        while (position >= 0 && (body.parameter(block, position) != value || uses()[value] > 1)) {
            position--;
        }
        return position;
    }

    private int[] uses() {
        if (uses == null) {
            uses = Uses.count(body);
        }
        return uses;
    }

    private void thread(int block, BlockCopier copier) {
        int[] copies = new int[body.successorCount(block)];
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            int successor = outcomes[edge] - 1;
            if (successor != NONE) {
                if (copies[successor] == Body.ENTRY) {
                    copies[successor] = copier.copy(block, body.edge(block, successor));
                }
                Edits.retarget(body, edge, copies[successor]);
            }
        }
    }
}
