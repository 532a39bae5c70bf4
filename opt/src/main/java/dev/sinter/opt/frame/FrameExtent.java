package dev.sinter.opt.frame;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Loops;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.opt.Context;
import dev.sinter.opt.Goal;
import dev.sinter.opt.Level;
import dev.sinter.opt.memory.Effects;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

/**
 * The part of a body in which its frame is open: one block, and all that it dominates. That is the whole body, unless
 * some paths can do without the frame and it can be closed on the way to them.
 */
final class FrameExtent {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final ControlFlow flow;
    private final int start;

    /** The instructions that leave the function, and the edges that leave the extent. */
    private final IntArrayList returns = new IntArrayList();

    private final IntArrayList exits = new IntArrayList();
    private boolean isBuiltOn;

    private FrameExtent(Body body, int start, Effects effects) {
        this.body = body;
        this.start = start;
        flow = body.flow();
        for (int block : flow.order()) {
            if (contains(block)) {
                visit(block, effects);
            }
        }
    }

    static FrameExtent choose(Body body, SlotUses uses, Lifetimes lifetimes, Context context) {
        int start = movesStackItself(body, context.program()) ? Body.ENTRY : latestStart(body, uses);
        FrameExtent extent = new FrameExtent(body, start, context.effects());
        return extent.canBeLeft(lifetimes, context.goal())
                ? extent
                : new FrameExtent(body, Body.ENTRY, context.effects());
    }

    /** Dynamic allocation does, and a handler; and so does the frame of code that was inlined from an object file. */
    private static boolean movesStackItself(Body body, Program program) {
        int stackPointer = program.stackPointer().orElseThrow();
        for (int value = 0; value < body.valueCount(); value++) {
            Opcode opcode = body.opcode(value);
            boolean moves = opcode.isCatch()
                    || (opcode.immediate() == Immediate.GLOBAL && body.immediate(value) == stackPointer);
            if (moves && body.block(value) != NONE) {
                return true;
            }
        }
        return false;
    }

    /** The last block outside all loops that dominates every use. */
    private static int latestStart(Body body, SlotUses uses) {
        Dominators dominators = body.flow().dominators();
        int start = body.block(uses.all().getFirst().user());
        for (SlotUses.Use use : uses.all()) {
            start = dominators.common(start, body.block(use.user()));
        }
        Loops loops = body.flow().loops();
        while (loops.innermost(start) != NONE) {
            start = dominators.parent(loops.innermost(start));
        }
        return dominators.isReducible() ? start : Body.ENTRY;
    }

    int start() {
        return start;
    }

    IntList returns() {
        return returns;
    }

    IntList exits() {
        return exits;
    }

    /** Whether another frame may be made while this one is open. If not, the stack pointer need not move. */
    boolean isBuiltOn() {
        return isBuiltOn;
    }

    private boolean contains(int block) {
        return flow.dominators().dominates(start, block);
    }

    private void visit(int block, Effects effects) {
        int terminator = body.last(block);
        for (int value = body.first(block); value != NONE; value = body.next(value)) {
            isBuiltOn |= !body.opcode(value).isTailCall() && effects.mayUseStack(body, value);
        }
        if (Effects.returns(body.opcode(terminator))) {
            returns.add(terminator);
        }
        for (int i = 0; i < body.successorCount(block); i++) {
            if (!contains(body.successor(block, i))) {
                exits.add(body.edge(block, i));
            }
        }
    }

    /** Each place that the extent is left for needs an epilogue, and nothing there may still reach a slot. */
    private boolean canBeLeft(Lifetimes lifetimes, Goal goal) {
        int target = exits.isEmpty() ? NONE : body.target(exits.getInt(0));
        for (int edge : exits) {
            if (body.target(edge) != target) {
                return false;
            }
        }
        if (target == NONE) {
            return true;
        }
        if (goal.level() != Level.O3 && !returns.isEmpty()) {
            return false;
        }
        boolean isAnyAlive = false;
        for (int edge : exits) {
            isAnyAlive |= lifetimes.isAnyAliveAfter(body.source(edge));
        }
        return !isAnyAlive || onlyReturns(target);
    }

    private boolean onlyReturns(int block) {
        int value = body.first(block);
        while (body.opcode(value).isPure() || StackSlots.isMarker(body.opcode(value))) {
            value = body.next(value);
        }
        return body.opcode(value) == Opcode.RETURN;
    }
}
