package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces branches around pure code by {@code select}, and two branches to one place by one on a combined condition.
 * The code then runs whether it is needed or not, which is safe because it can neither trap nor write.
 *
 * <p>For an engine this is for size alone. The front end has made the selects that it expects to be quick, and knew more
 * about which branches are predictable. For a processor, only {@link Unpredictable} branches go.
 */
public final class IfConverter {
    /** The cycles that a run may spend on values which it no longer skips. */
    private static final int MAX_TIME_WASTED = 4;

    private static final int MAX_TIME_WASTED_AT_OZ = 12;

    /** The conditional moves that may stand for one branch. */
    private static final int MAX_MOVES = 3;

    private static final int NONE = Body.NONE;

    private final Body body;
    private final ControlFlow flow;
    private final @Nullable Loops loops;
    private final boolean isNative;
    private final int maxTime;
    private final int[] predecessors;
    private final int[] uses;
    private boolean changed;

    private IfConverter(Body body, Goal goal) {
        this.body = body;
        flow = body.flow();
        maxTime = goal.level() == Level.OZ ? MAX_TIME_WASTED_AT_OZ : MAX_TIME_WASTED;
        isNative = goal.isNative();
        loops = isNative ? flow.loops() : null;
        uses = Uses.count(body);
        predecessors = new int[body.blockCount()];
        for (int block : flow.order()) {
            predecessors[block] = flow.predecessorCount(block);
        }
    }

    public static void run(Body body, Goal goal) {
        int[] order = body.flow().order();
        if (order.length == 1) {
            return;
        }
        IfConverter pass = new IfConverter(body, goal);
        // Inner choices go first, so that they become part of an outer one's arm; chains of tests grow from the top.
        for (int rank = order.length - 1; rank >= 0; rank--) {
            if (pass.endsInBranch(order[rank])) {
                pass.convertToSelect(order[rank]);
            }
        }
        for (int block : order) {
            int time = 0;
            while (time != NONE && !pass.isNative && pass.endsInBranch(block)) {
                time = pass.joinTests(block, time);
            }
        }
        if (pass.changed) {
            FlowCleaner.run(body);
        }
    }

    private boolean endsInBranch(int block) {
        return body.successorCount(block) == 2 && body.opcode(body.last(block)) == Opcode.BRANCH;
    }

    /** The time that the target of an edge takes, if it can as well run before the edge; or NONE. */
    private int timeIfSpeculated(int edge) {
        int block = body.target(edge);
        if (predecessors[block] != 1 || body.parameterCount(block) > 0) {
            return NONE;
        }
        int time = 0;
        for (int value = body.first(block); value != body.last(block); value = body.next(value)) {
            time += Goal.time(body.opcode(value));
            if (!body.isMovable(value) || time > maxTime) {
                return NONE;
            }
        }
        return time;
    }

    /** The edge that leaves an arm of pure code, or the given one if it leads to no such arm. */
    private int pastArm(int edge) {
        int arm = body.target(edge);
        return body.opcode(body.last(arm)) == Opcode.JUMP && timeIfSpeculated(edge) != NONE ? body.edge(arm, 0) : edge;
    }

    private void convertToSelect(int block) {
        int taken = pastArm(body.edge(block, 0));
        int other = pastArm(body.edge(block, 1));
        int join = body.target(taken);
        if (join != body.target(other)
                || !(isNative ? savesTime(block, taken, other) : savesBytes(block, taken, other))) {
            return;
        }
        for (int i = 0; i < 2; i++) {
            if (body.successor(block, i) != join) {
                Edits.moveContents(body, body.successor(block, i), block);
            }
        }
        int branch = body.last(block);
        for (int i = firstDifference(taken, other, 0); i != NONE; i = firstDifference(taken, other, i + 1)) {
            int first = body.argument(taken, i);
            int second = body.argument(other, i);
            int select = Edits.insert(
                    body,
                    branch,
                    Opcode.SELECT,
                    body.type(body.parameter(join, i)),
                    first,
                    second,
                    body.operand(branch, 0));
            body.setArgument(taken, i, select);
        }
        body.replaceByJump(block, taken);
        predecessors[join]--;
        changed = true;
    }

    /** One argument may differ. A second would need the condition in a local, which costs more than the branch. */
    private boolean savesBytes(int block, int taken, int other) {
        int index = firstDifference(taken, other, 0);
        if (index == NONE || firstDifference(taken, other, index + 1) != NONE) {
            return false;
        }
        return predecessors[body.target(taken)] <= 2
                || !(sharesLocal(taken, index, block) || sharesLocal(other, index, block));
    }

    /** Only integers have a conditional move. */
    private boolean savesTime(int block, int taken, int other) {
        int moves = 0;
        for (int i = firstDifference(taken, other, 0); i != NONE; i = firstDifference(taken, other, i + 1)) {
            int type = body.type(body.argument(taken, i));
            if (++moves > MAX_MOVES || (type != ValueType.I32 && type != ValueType.I64)) {
                return false;
            }
        }
        return moves > 0 && Unpredictable.isLikely(body, Objects.requireNonNull(loops), block);
    }

    /** Whether an argument is likely to cost nothing, because it is in its parameter's local already. */
    private boolean sharesLocal(int edge, int index, int block) {
        int value = body.argument(edge, index);
        return !body.opcode(value).has(Traits.CONSTANT)
                && (body.source(edge) == block || body.block(value) != body.source(edge));
    }

    private int firstDifference(int edge, int other, int start) {
        for (int i = start; i < body.argumentCount(edge); i++) {
            if (!Constants.areSame(body, body.argument(edge, i), body.argument(other, i))) {
                return i;
            }
        }
        return NONE;
    }

    /** Absorbs a following test. Takes the time of those absorbed so far, and returns their new time or NONE. */
    private int joinTests(int block, int timeSoFar) {
        for (int side = 0; side < 2; side++) {
            int shortcut = body.edge(block, side);
            int next = body.successor(block, 1 - side);
            int time = endsInBranch(next) ? timeIfSpeculated(body.edge(block, 1 - side)) : NONE;
            for (int nextSide = 0; nextSide < 2 && time != NONE && timeSoFar + time < maxTime; nextSide++) {
                int edge = body.edge(next, nextSide);
                if (body.target(edge) == body.target(shortcut)
                        && firstDifference(edge, shortcut, 0) == NONE
                        && join(block, side, nextSide)) {
                    return timeSoFar + time + 1;
                }
            }
        }
        return NONE;
    }

    /**
     * Joins two tests, of which each leads to a common target on the given side, if that is shorter. Lowering reaches the
     * target by the end of an {@code if} where it can, and so wants a conjunction of the opposite tests; otherwise it
     * wants a disjunction for a {@code br_if}.
     */
    private boolean join(int block, int side, int nextSide) {
        int next = body.successor(block, 1 - side);
        int target = body.successor(block, side);
        int first = body.operand(body.last(block), 0);
        int second = body.operand(body.last(next), 0);
        int asOr = priceOfTest(first, side == 1, false) + priceOfTest(second, nextSide == 1, false);
        int asAnd = priceOfTest(first, side == 0, true) + priceOfTest(second, nextSide == 0, true);
        boolean isIf = flow.predecessor(target, 0) == block && !flow.isRetreating(body.edge(block, side));
        int saving;
        if (predecessors[target] == 2) {
            saving = 1 + Prices.LABEL;
        } else if (isIf) {
            asOr++;
            saving = 2;
        } else {
            asAnd++;
            saving = 1 + asOr;
        }
        if (saving <= Math.min(asOr, asAnd)) {
            return false;
        }
        boolean isAnd = asAnd < asOr;
        Edits.moveContents(body, next, block);
        int branch = body.last(block);
        first = test(branch, first, (side == 0) == isAnd, isAnd);
        second = test(branch, second, (nextSide == 0) == isAnd, isAnd);
        body.setOperand(
                branch,
                0,
                Edits.insert(body, branch, isAnd ? Opcode.I32_AND : Opcode.I32_OR, ValueType.I32, first, second));
        Edits.moveEdges(body, next, block);
        body.forgetHint(block);
        if ((nextSide == 0) == isAnd) {
            body.swapEdges(block);
        }
        predecessors[target]--;
        changed = true;
        return true;
    }

    /** The bytes that {@link #test} adds. */
    private int priceOfTest(int condition, boolean isNegated, boolean needsBoolean) {
        if (isNegated) {
            return oppositeOf(condition) != null ? 0 : 1;
        }
        return needsBoolean && !isBoolean(condition) ? 2 : 0;
    }

    /** A value that is zero just if the condition is, or is not. */
    private int test(int position, int condition, boolean isNegated, boolean needsBoolean) {
        Opcode opposite = oppositeOf(condition);
        if (isNegated && opposite != null) {
            return Edits.negate(body, condition, opposite);
        }
        int value = condition;
        for (int i = priceOfTest(condition, isNegated, needsBoolean); i > 0; i--) {
            value = Edits.insert(body, position, Opcode.I32_EQZ, ValueType.I32, value);
        }
        return value;
    }

    private @Nullable Opcode oppositeOf(int condition) {
        return condition < uses.length && uses[condition] == 1 ? Negations.of(body.opcode(condition)) : null;
    }

    /** Whether the value is known to be 0 or 1. A conjunction of this pass has such a value last. */
    private boolean isBoolean(int value) {
        Opcode opcode = body.opcode(value);
        return Negations.isComparison(opcode)
                || (opcode == Opcode.I32_AND && Negations.isComparison(body.opcode(body.operand(value, 1))));
    }
}
