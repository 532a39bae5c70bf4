package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * Arranges each block's instructions into expression trees on the operand stack.
 *
 * <p>It works from the end of the block backwards. When it comes to an operand's earliest use, it moves the definition
 * there, with a {@code local.tee} if there are later uses. That is sound if the definition is {@linkplain
 * Traits#areIndependent independent} of every instruction that it passes. What cannot move becomes a statement that
 * sets a local. Constants are recomputed at each use unless a local is shorter.
 */
final class Scheduler {
    private static final int NONE = Body.NONE;

    /** How many effects a definition may pass. */
    private static final int MAX_EFFECTS_PASSED = 32;

    private final Body body;
    private final Declarations declarations;
    private final Unwinding unwinding;
    private final int[] uses;
    private final Schedule schedule;

    /** Whether the value needs no more steps to define it. */
    private final boolean[] placed;

    private final boolean[] recomputed;

    // The remaining tables describe the instructions of the current block.

    private final int[] positions;

    /** Uses as an operand, in the defining block, that have no step yet. */
    private final int[] pendingUses;

    /** The effects of the value, and of the operands that would want to move with it. */
    private final int[] treeEffects;

    /** The unplaced instructions that have effects, in order. */
    private int[] effects = new int[16];

    private int effectCount;
    private int[] work = new int[16];
    private int workCount;
    private int block;
    private boolean mayBeGuarded;

    /** For each of the block's statements that may throw, how many steps there were when it was complete. */
    private final IntArrayList throwers = new IntArrayList(0);

    /** The edge arguments that might be computed last, each with its position; and those that are, topmost first. */
    private final LongArrayList candidates = new LongArrayList();

    private final IntArrayList taken = new IntArrayList();

    private Scheduler(Body body, Declarations declarations, Unwinding unwinding) {
        this.unwinding = unwinding;
        this.body = body;
        this.declarations = declarations;
        uses = LiveUses.count(body);
        schedule = new Schedule(body, uses, unwinding);
        placed = new boolean[body.valueCount()];
        recomputed = new boolean[body.valueCount()];
        positions = new int[body.valueCount()];
        pendingUses = new int[body.valueCount()];
        treeEffects = new int[body.valueCount()];
    }

    static Schedule schedule(Body body, Declarations declarations, Unwinding unwinding) {
        Scheduler scheduler = new Scheduler(body, declarations, unwinding);
        for (int block : body.flow().order()) {
            scheduler.scheduleBlock(block);
        }
        return scheduler.schedule;
    }

    private void scheduleBlock(int next) {
        block = next;
        mayBeGuarded = unwinding.mayBeGuarded(block);
        absorbNegation(body.last(block));
        survey();
        schedule.startBlock(block);
        int terminator = body.last(block);
        takeArguments();
        int stepsAfterOperands = schedule.size() - schedule.entry(block) - 1;
        if (unwinding.rethrown(terminator) == null) {
            pushOperands(terminator);
        }
        drain();
        noteStatement(terminator);
        for (int root = body.previous(terminator); root != NONE; root = body.previous(root)) {
            if (!placed[root]
                    && body.opcode(root) != Opcode.RESULT
                    && !body.opcode(root).isCatch()) {
                addStatement(root);
            }
        }
        receiveResults();
        schedule.reverse(block);
        while (!throwers.isEmpty()) {
            schedule.markThrower(schedule.entry(block) + 1 + schedule.size() - throwers.popInt());
        }
        int lastOperandStep = schedule.size() - 1 - stepsAfterOperands;
        if (body.opcode(terminator) == Opcode.BRANCH && schedule.kind(lastOperandStep) == Step.COMPUTE) {
            schedule.setCondition(block, lastOperandStep);
        }
        for (int i = 0; i < taken.size(); i++) {
            schedule.add(Step.SET, taken.getInt(i));
        }
        schedule.endBlock(block);
    }

    /** A branch can test for zero by exchanging its edges. */
    private void absorbNegation(int terminator) {
        if (body.opcode(terminator) != Opcode.BRANCH) {
            return;
        }
        int condition = body.operand(terminator, 0);
        if (body.opcode(condition) == Opcode.I32_EQZ && uses[condition] == 1 && body.block(condition) == block) {
            body.setOperand(terminator, 0, body.operand(condition, 0));
            body.remove(condition);
            body.swapEdges(block);
        }
    }

    private void survey() {
        effectCount = 0;
        int position = 0;
        int lastWrite = 0;
        for (int value = body.first(block); value != NONE; value = body.next(value)) {
            Opcode opcode = body.opcode(value);
            int own = opcode.traits() & Traits.ANY_EFFECT;
            positions[value] = ++position;
            treeEffects[value] = own | surveyOperands(value, lastWrite);
            if (opcode.has(Traits.CONSTANT)) {
                recomputed[value] = !isWorthALocal(value);
                placed[value] = recomputed[value];
            } else if (own != 0 && !opcode.has(Traits.TERMINATES)) {
                effects = IntArrays.grow(effects, effectCount + 1);
                effects[effectCount++] = value;
                lastWrite = opcode.has(Traits.WRITES) ? position : lastWrite;
            }
        }
    }

    /** Counts the operands' uses, and returns the effects of those that no write separates from their only user. */
    private int surveyOperands(int instruction, int lastWrite) {
        int following = 0;
        for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
            int operand = body.operand(instruction, i);
            if (body.block(operand) == block) {
                pendingUses[operand]++;
                following |= uses[operand] == 1 && positions[operand] >= lastWrite ? treeEffects[operand] : 0;
            }
        }
        return following;
    }

    /** A local costs a tee, and must save more than that since it may also need declaring. */
    private boolean isWorthALocal(int constant) {
        if (uses[constant] < 2) {
            return false;
        }
        int savedByEachGet = ByteSizes.of(body.opcode(constant), body.immediate(constant)) - ByteSizes.LOCAL_ACCESS;
        return (uses[constant] - 1) * savedByEachGet > ByteSizes.LOCAL_ACCESS + 1;
    }

    /**
     * Computes last, and all on the stack at once, the edge arguments that the block does not use itself. Each can then
     * take over the local of the parameter that it feeds, whatever the others read.
     */
    private void takeArguments() {
        taken.clear();
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                int argument = body.argument(edge, i);
                if (body.block(argument) == block && pendingUses[argument] == 0) {
                    candidates.add((long) positions[argument] << Integer.SIZE | argument);
                }
            }
        }
        if (candidates.size() > 1) {
            LongArrays.quickSort(candidates.elements(), 0, candidates.size());
        }
        while (!candidates.isEmpty()) {
            int argument = (int) candidates.popLong();
            if (canMove(argument)) {
                taken.add(argument);
                compute(argument);
                drain();
            }
        }
    }

    private void addStatement(int root) {
        if (body.type(root) == ValueType.TUPLE) {
            storeResults(root, Typing.resultCount(body, declarations, root));
        } else if (body.type(root) != ValueType.VOID) {
            schedule.add(uses[root] == 0 ? Step.DROP : Step.SET, root);
        }
        compute(root);
        drain();
        noteStatement(root);
    }

    private void noteStatement(int root) {
        if (mayBeGuarded && unwinding.mayThrow(root)) {
            throwers.add(schedule.size());
        }
    }

    private void receiveResults() {
        int tuple = unwinding.arrival(block);
        if (tuple != NONE) {
            int count = unwinding.arrivingCount(block);
            storeResults(tuple, count);
            schedule.setArrivals(block, count);
        }
    }

    private void storeResults(int tuple, int count) {
        int result = Handlers.firstResult(body, tuple);
        for (int i = 0; i < count; i++) {
            boolean isPicked = body.opcode(result) == Opcode.RESULT && body.immediate(result) == i;
            schedule.add(isPicked && uses[result] > 0 ? Step.SET : Step.DROP, result);
            result = isPicked ? body.next(result) : result;
        }
    }

    private void compute(int instruction) {
        schedule.add(Step.COMPUTE, instruction);
        placed[instruction] = true;
        if (body.opcode(instruction).has(Traits.ANY_EFFECT)) {
            forgetEffect(instruction);
        }
        pushOperands(instruction);
    }

    private void forgetEffect(int instruction) {
        int index = --effectCount;
        for (int shifted = effects[index]; shifted != instruction; ) {
            int earlier = effects[--index];
            effects[index] = shifted;
            shifted = earlier;
        }
    }

    private void pushOperands(int instruction) {
        int count = body.operandCount(instruction);
        work = IntArrays.grow(work, workCount + count);
        boolean swap = body.opcode(instruction).has(Traits.COMMUTES)
                && isBetterFirst(body.operand(instruction, 1), body.operand(instruction, 0));
        for (int i = 0; i < count; i++) {
            work[workCount++] = body.operand(instruction, swap ? 1 - i : i);
        }
    }

    /** An operand that cannot come to its use may still wait for it on the stack, if it is the first to be pushed. */
    private boolean isBetterFirst(int right, int left) {
        return body.block(right) == block
                && !recomputed[right]
                && pendingUses[right] == 1
                && !canMove(right)
                && (body.block(left) != block || recomputed[left] || positions[left] > positions[right]);
    }

    /** Adds the steps that put the waiting operands on the stack, last first. */
    private void drain() {
        while (workCount > 0) {
            int operand = work[--workCount];
            if (recomputed[operand]) {
                schedule.add(Step.COMPUTE, operand);
            } else if (body.block(operand) == block && --pendingUses[operand] == 0 && canMove(operand)) {
                if (uses[operand] > 1) {
                    schedule.add(Step.TEE, operand);
                }
                compute(operand);
            } else {
                schedule.add(Step.GET, operand);
            }
        }
    }

    /** Whether a value of this block can be computed after all its instructions that are still unplaced. */
    private boolean canMove(int value) {
        Opcode opcode = body.opcode(value);
        if (placed[value]
                || opcode == Opcode.PARAMETER
                || opcode == Opcode.RESULT
                || (mayBeGuarded && unwinding.mayThrow(value))) {
            return false;
        }
        if (treeEffects[value] == 0) {
            return true;
        }
        for (int i = effectCount - 1; i >= 0 && positions[effects[i]] > positions[value]; i--) {
            if (effectCount - i > MAX_EFFECTS_PASSED
                    || !Traits.areIndependent(
                            treeEffects[value], body.opcode(effects[i]).traits())) {
                return false;
            }
        }
        return true;
    }
}
