package dev.sinter.opt.facts;

import static dev.sinter.opt.facts.FactTable.TRANSFERS;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * What the users of each integer need of it. Needs start empty and grow in sweeps in which users come before the values
 * that they use, until no loop's parameter needs more than its returning arguments were told. They then hold by
 * induction: a run in which every value is right in its needed bits has the same effects.
 */
final class DemandedBits {
    private static final int NONE = Body.NONE;

    /** After this many sweeps, all bits of every returning argument are needed, which takes just one more. */
    private static final int SWEEPS_BEFORE_WIDENING = 3;

    private final Body body;
    private final long[] needs;
    private final IntArrayList returningEdges = new IntArrayList();

    private DemandedBits(Body body) {
        this.body = body;
        needs = new long[body.valueCount()];
    }

    static DemandedBits of(Body body) {
        DemandedBits demanded = new DemandedBits(body);
        int sweeps = 0;
        do {
            demanded.sweep();
        } while (demanded.closeLoops(++sweeps >= SWEEPS_BEFORE_WIDENING));
        return demanded;
    }

    /** The bits of an integer that may matter, sign-extended if it has 32. */
    long need(int value) {
        return needs[value];
    }

    private void sweep() {
        returningEdges.clear();
        int[] order = body.flow().order();
        for (int rank = order.length - 1; rank >= 0; rank--) {
            int block = order[rank];
            for (int successor = 0; successor < body.successorCount(block); successor++) {
                int edge = body.edge(block, successor);
                visitEdge(edge, false);
                if (body.flow().isRetreating(edge)) {
                    returningEdges.add(edge);
                }
            }
            for (int instruction = body.last(block); instruction != NONE; instruction = body.previous(instruction)) {
                visit(instruction);
            }
        }
    }

    /** Returns whether any argument is now needed more than the last sweep knew. */
    private boolean closeLoops(boolean widens) {
        boolean grew = false;
        for (int i = 0; i < returningEdges.size(); i++) {
            grew |= visitEdge(returningEdges.getInt(i), widens);
        }
        return grew;
    }

    private boolean visitEdge(int edge, boolean widens) {
        boolean grew = false;
        for (int i = 0; i < body.argumentCount(edge); i++) {
            int parameter = body.parameter(body.target(edge), i);
            int type = body.type(parameter);
            if (FactTable.describes(type)) {
                grew |= add(body.argument(edge, i), widens ? TRANSFERS.topNeed(type) : needs[parameter]);
            }
        }
        return grew;
    }

    private void visit(int instruction) {
        int type = body.type(instruction);
        long need =
                FactTable.describes(type) && body.isMovable(instruction) ? needs[instruction] : TRANSFERS.topNeed(type);
        int count = body.operandCount(instruction);
        int ordinal = body.opcode(instruction).ordinal();
        for (int i = 0; i < count; i++) {
            int operand = body.operand(instruction, i);
            if (FactTable.describes(body.type(operand)) && !Constants.isInteger(body, operand)) {
                int other = body.operand(instruction, count == 2 ? 1 - i : i);
                boolean isConstant = Constants.isInteger(body, other);
                add(operand, TRANSFERS.demand(body.type(operand), ordinal, i, need, isConstant, body.immediate(other)));
            }
        }
    }

    private boolean add(int value, long need) {
        long before = needs[value];
        needs[value] = TRANSFERS.meetNeeds(body.type(value), before, need);
        return needs[value] != before;
    }
}
