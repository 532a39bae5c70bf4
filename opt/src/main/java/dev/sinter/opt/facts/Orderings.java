package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * How two integers stand to each other in a block, where no range can say: by a branch that compared them, by two that
 * compared each with a third, or because one counts up to the other.
 */
final class Orderings {
    private static final int NONE = Body.NONE;

    /** The most edges into a block whose parameter is checked against a limit, anew for each comparison. */
    private static final int MAX_EDGES = 8;

    private final Body body;
    private final ControlFlow flow;
    private final Facts facts;
    private final Conditions conditions;
    private final IntArrayList found = new IntArrayList();
    private final IntArrayList foundNext = new IntArrayList();

    Orderings(Body body, Facts facts) {
        this.body = body;
        this.facts = facts;
        flow = body.flow();
        conditions = facts.conditions();
    }

    /** The {@linkplain Relations outcomes} that a comparison of x with y may have. */
    int between(int x, int y, int block) {
        found.clear();
        conditions.collect(x, block, found);
        return byFound(y, block) & byCounting(x, y) & Relations.mirrored(byCounting(y, x));
    }

    private int byFound(int y, int block) {
        int outcomes = Relations.ANY;
        for (int i = 0; i < found.size(); i++) {
            int condition = found.getInt(i);
            int other = conditions.other(condition);
            if (other == y || (other == NONE && isConstant(y, conditions.constant(condition)))) {
                outcomes &= conditions.relation(condition);
            } else if (other != NONE) {
                outcomes &= Relations.chained(conditions.relation(condition), compared(other, y, block));
            }
        }
        return outcomes;
    }

    private int compared(int x, int y, int block) {
        int outcomes = Relations.ANY;
        foundNext.clear();
        conditions.collect(x, block, foundNext);
        for (int i = 0; i < foundNext.size(); i++) {
            if (conditions.other(foundNext.getInt(i)) == y) {
                outcomes &= conditions.relation(foundNext.getInt(i));
            }
        }
        return outcomes;
    }

    private int byCounting(int counter, int limit) {
        int header = body.block(counter);
        if (body.opcode(counter) != Opcode.PARAMETER
                || header == Body.ENTRY
                || flow.predecessorCount(header) > MAX_EDGES
                || Constants.isInteger(body, limit)
                || body.block(limit) == header
                || !flow.dominators().dominates(body.block(limit), header)) {
            return Relations.ANY;
        }
        return (isAlways(Relations.BELOW, counter, limit) ? Relations.BELOW : Relations.ANY)
                & (isAlways(Relations.LESS, counter, limit) ? Relations.LESS : Relations.ANY);
    }

    /**
     * Whether every edge brings a parameter in this strict order with a value from before its block. By induction it
     * was so the last time round, and so the parameter's successor has at most reached the limit.
     */
    private boolean isAlways(int order, int parameter, int limit) {
        int block = body.block(parameter);
        int index = facts.indexOf(parameter);
        for (int i = flow.predecessorCount(block) - 1; i >= 0; i--) {
            int edge = flow.incomingEdge(block, i);
            int argument = body.argument(edge, index);
            found.clear();
            conditions.collectOnEdge(argument, edge, found);
            int outcomes = byFound(limit, body.source(edge));
            if (isSuccessor(argument, parameter)) {
                outcomes &= order | Relations.EQUAL;
            }
            if (!Relations.implies(outcomes, order) && !isShownByRanges(order, argument, limit, edge)) {
                return false;
            }
        }
        return true;
    }

    /** This is how a loop that starts at a constant is guarded. */
    private boolean isShownByRanges(int order, int argument, int limit, int edge) {
        if (!Constants.isInteger(body, argument)) {
            return false;
        }
        Opcode comparison = Relations.comparison(order, body.type(limit));
        int start = facts.row(argument);
        int row = facts.table().result(comparison, ValueType.I32, 0, start, facts.rowOnEdge(limit, edge), NONE);
        return facts.table().umin(row) != 0;
    }

    private boolean isSuccessor(int value, int of) {
        Opcode opcode = body.opcode(value);
        if (opcode != Opcode.I32_ADD && opcode != Opcode.I64_ADD) {
            return false;
        }
        int a = body.operand(value, 0);
        int b = body.operand(value, 1);
        return (a == of && isConstant(b, 1)) || (b == of && isConstant(a, 1));
    }

    private boolean isConstant(int value, long bits) {
        return Constants.isInteger(body, value) && body.immediate(value) == bits;
    }
}
