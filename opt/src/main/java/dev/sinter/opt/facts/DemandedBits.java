package dev.sinter.opt.facts;

import static dev.sinter.opt.facts.FactTable.TRANSFERS;

import dev.sinter.ir.ssa.Body;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/**
 * What the users of each integer need of it, found in one sweep in which users come before the values that they use.
 * A loop's parameters come after the edges that return to them, so all of those edges' arguments is needed.
 *
 * <p>A visitor may rewrite each instruction once its need is final. The sweep takes the needs of operands from what
 * the visitor leaves, so every step is sound by itself.
 */
public final class DemandedBits {
    private static final int NONE = Body.NONE;

    interface Visitor {
        /** A value that is as good as the instruction to users with this need. New ones stand just before it. */
        int visit(int instruction, long need);
    }

    private final Body body;
    private long[] needs;

    private DemandedBits(Body body) {
        this.body = body;
        needs = new long[body.valueCount()];
    }

    public static DemandedBits of(Body body) {
        return sweep(body, null);
    }

    static DemandedBits sweep(Body body, @Nullable Visitor visitor) {
        DemandedBits demanded = new DemandedBits(body);
        int[] order = body.flow().order();
        for (int rank = order.length - 1; rank >= 0; rank--) {
            int block = order[rank];
            demanded.visitEdges(block);
            for (int instruction = body.last(block); instruction != NONE; instruction = body.previous(instruction)) {
                demanded.visit(instruction, visitor);
            }
        }
        return demanded;
    }

    /** The bits of an integer that may matter, sign-extended if it has 32. */
    public long need(int value) {
        return needs[value];
    }

    private void visitEdges(int block) {
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            boolean isRetreating = body.flow().isRetreating(edge);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                int parameter = body.parameter(body.target(edge), i);
                int type = body.type(parameter);
                if (FactTable.describes(type)) {
                    add(body.argument(edge, i), isRetreating ? TRANSFERS.topNeed(type) : needs[parameter]);
                }
            }
        }
    }

    private void visit(int instruction, @Nullable Visitor visitor) {
        int type = body.type(instruction);
        long all = TRANSFERS.topNeed(type);
        long need = FactTable.describes(type) && body.isMovable(instruction) ? needs[instruction] : all;
        if (visitor != null && need != all) {
            int replacement = visitor.visit(instruction, need);
            needs = LongArrays.grow(needs, body.valueCount());
            if (replacement != instruction) {
                add(replacement, need);
                return;
            }
        }
        int count = body.operandCount(instruction);
        int ordinal = body.opcode(instruction).ordinal();
        for (int i = 0; i < count; i++) {
            int operand = body.operand(instruction, i);
            if (FactTable.describes(body.type(operand)) && !Facts.isLiteral(body, operand)) {
                int other = body.operand(instruction, count == 2 ? 1 - i : i);
                boolean isConstant = Facts.isLiteral(body, other);
                add(operand, TRANSFERS.demand(body.type(operand), ordinal, i, need, isConstant, body.immediate(other)));
            }
        }
    }

    private void add(int value, long need) {
        needs[value] = TRANSFERS.meetNeeds(body.type(value), needs[value], need);
    }
}
