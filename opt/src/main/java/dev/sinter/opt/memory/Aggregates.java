package dev.sinter.opt.memory;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Compilation;
import dev.sinter.opt.Goal;
import dev.sinter.opt.flow.DeadCode;
import dev.sinter.opt.frame.BlockMoves;
import it.unimi.dsi.fastutil.ints.IntList;

/** Scalar replacement of aggregates: turns as much of each stack slot as possible into values. */
public final class Aggregates {
    /** Promoting the slot that holds another's address can free that one, and so on for this many slots. */
    private static final int MAX_PROMOTIONS = 4;

    private Aggregates() {}

    /** Runs before the survey, so that inlining sees what code from an unoptimising compiler really costs. */
    public static void splitEarly(Compilation compilation) {
        Program program = compilation.program();
        if (!program.hasStackSlots()) {
            return;
        }
        compilation.forEachFunction("split-early", (function, code, codec) -> {
            try {
                Body body = code.declaresSlots() ? codec.lift(program.functionType(function), code) : null;
                if (body != null && split(body, program, compilation.goal())) {
                    program.functions().get(function).setCode(codec.lower(body));
                }
            } catch (Budget.Exhausted tooLarge) {
                // The function stays as it was.
            }
        });
    }

    /** Returns whether any access became a value. */
    public static boolean split(Body body, Program program, Goal goal) {
        int promotions = 0;
        while (promotions < MAX_PROMOTIONS
                && program.hasStackSlots()
                && !StackSlots.of(body).isEmpty()) {
            NullTests.fold(body);
            BlockMoves.expand(body, program, goal);
            if (!SlotPromoter.run(body, Origins.ofSlots(body, program))) {
                break;
            }
            DeadCode.remove(body);
            removeUnusedSlots(body);
            promotions++;
        }
        return promotions > 0;
    }

    private static void removeUnusedSlots(Body body) {
        int[] uses = Uses.count(body);
        IntList markers = StackSlots.markers(body);
        for (int marker : markers) {
            uses[body.operand(marker, 0)]--;
        }
        for (int marker : markers) {
            if (uses[body.operand(marker, 0)] == 0) {
                body.remove(marker);
            }
        }
        for (int slot : StackSlots.of(body)) {
            if (uses[slot] == 0) {
                body.remove(slot);
            }
        }
    }
}
