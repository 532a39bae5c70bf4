package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/**
 * How the facts of each value follow from those of others. An instruction's come from its operands', and a parameter's
 * from its arguments', each sharpened by the {@link Conditions} that hold where it is used.
 *
 * <p>A value with no row stands for no values yet: its edge brings nothing, and what is computed from it has no row.
 */
final class Equations {
    private static final int NONE = Body.NONE;

    /** How a parameter takes in its arguments. */
    enum Step {
        /** It keeps what it had, and adds them. */
        GROW,
        /** It widens, but no further than a constant at which its loop may end. */
        GUESS,
        WIDEN,
        /** Its facts and theirs are all true, so it takes the best of both. */
        NARROW;

        static Step after(int changes) {
            return changes < 2 ? GROW : changes == 2 ? GUESS : WIDEN;
        }
    }

    private final Body body;
    private final ControlFlow flow;
    private final FactTable table;
    private final IntArrayList found = new IntArrayList();
    private @Nullable Conditions conditions;

    /** One more than each value's row. */
    private int[] rows;

    /** One more than each parameter's position in its block, once one of that block's has been looked for. */
    private int[] indices = IntArrays.EMPTY_ARRAY;

    Equations(Body body, ControlFlow flow, FactTable table) {
        this.body = body;
        this.flow = flow;
        this.table = table;
        rows = new int[body.valueCount()];
    }

    Conditions conditions() {
        if (conditions == null) {
            conditions = new Conditions(body, flow);
        }
        return conditions;
    }

    /** The value's row so far, or NONE. */
    int row(int value) {
        return value < rows.length ? rows[value] - 1 : NONE;
    }

    /** Gives a value its final row if that depends on no other, and tells whether it has. */
    boolean solveAlone(int value) {
        boolean isAlone = isJoin(value) ? hasUnknownArgument(value) : FactTable.operandsRead(body.opcode(value)) == 0;
        if (isAlone) {
            setRow(value, table.result(body.opcode(value), body.type(value), body.immediate(value), NONE, NONE, NONE));
        }
        return isAlone;
    }

    /** Most parameters have one, so that most loops are never searched. */
    private boolean hasUnknownArgument(int parameter) {
        int block = body.block(parameter);
        int type = body.type(parameter);
        int index = indexOf(parameter);
        for (int i = 0; i < flow.predecessorCount(block); i++) {
            int edge = flow.incomingEdge(block, i);
            int argument = body.argument(edge, index);
            if (row(argument) == NONE ? isOpaque(argument) : table.isTop(type, row(argument))) {
                findOnEdge(argument, edge);
                if (found.isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isOpaque(int value) {
        return FactTable.isOpaque(body.opcode(value)) && !isJoin(value);
    }

    /** Appends the values whose rows {@link #update} reads. */
    void addDependencies(int value, IntArrayList values) {
        int block = body.block(value);
        if (isJoin(value)) {
            int index = indexOf(value);
            for (int i = 0; i < flow.predecessorCount(block); i++) {
                int edge = flow.incomingEdge(block, i);
                addDependenciesOnEdge(body.argument(edge, index), edge, values);
            }
            return;
        }
        for (int i = 0; i < body.operandCount(value); i++) {
            if (FactTable.reads(body.opcode(value), i)) {
                addDependenciesIn(body.operand(value, i), block, values);
            }
        }
    }

    /** Appends the values whose rows {@link #rowIn} reads. */
    void addDependenciesIn(int value, int block, IntArrayList values) {
        findIn(value, block);
        addWithOthers(value, values);
    }

    /** Appends the values whose rows {@link #rowOnEdge} reads. */
    void addDependenciesOnEdge(int value, int edge, IntArrayList values) {
        findOnEdge(value, edge);
        addWithOthers(value, values);
    }

    private void addWithOthers(int value, IntArrayList values) {
        if (row(value) == NONE) {
            values.add(value);
        }
        for (int i = 0; i < found.size(); i++) {
            int other = conditions().other(found.getInt(i));
            if (other != NONE) {
                values.add(other);
            }
        }
    }

    /** The value's own row, which may be NONE, or a new one if conditions hold of it in the block. */
    int rowIn(int value, int block) {
        findIn(value, block);
        if (found.isEmpty() || row(value) == NONE) {
            return row(value);
        }
        int row = table.copy(row(value));
        assumeFound(body.type(value), row);
        return row;
    }

    /** A new row for a value that has one, with the conditions that hold of it on an edge. */
    int rowOnEdge(int value, int edge) {
        int row = table.copy(row(value));
        findOnEdge(value, edge);
        assumeFound(body.type(value), row);
        return row;
    }

    /** Computes the value's row from those that it depends on, and tells whether it has changed. */
    boolean update(int value, Step step) {
        int old = row(value);
        int row = old == NONE ? table.allocate() : old;
        int mark = table.mark();
        int fresh = isJoin(value) ? joined(value, step) : transferred(value);
        boolean isChanged = fresh != NONE && (old == NONE || !table.areEqual(old, fresh));
        if (isChanged) {
            table.assign(row, fresh);
            setRow(value, row);
        }
        table.release(mark);
        return isChanged;
    }

    void giveUp(int value) {
        setRow(value, table.top(body.type(value)));
    }

    private void setRow(int value, int row) {
        rows = IntArrays.grow(rows, value + 1);
        rows[value] = row + 1;
    }

    private int transferred(int value) {
        Opcode opcode = body.opcode(value);
        int a = operandRow(value, 0);
        int b = operandRow(value, 1);
        int c = operandRow(value, 2);
        return a == NONE || b == NONE || c == NONE
                ? NONE
                : table.result(opcode, body.type(value), body.immediate(value), a, b, c);
    }

    /** Any row will do for an operand that is not read. */
    private int operandRow(int value, int index) {
        return FactTable.reads(body.opcode(value), index) ? rowIn(body.operand(value, index), body.block(value)) : 0;
    }

    private int joined(int parameter, Step step) {
        int block = body.block(parameter);
        int type = body.type(parameter);
        int index = indexOf(parameter);
        int old = row(parameter);
        int all = old == NONE || step == Step.NARROW ? NONE : table.copy(old);
        for (int i = 0; i < flow.predecessorCount(block); i++) {
            int edge = flow.incomingEdge(block, i);
            int argument = body.argument(edge, index);
            if (row(argument) == NONE) {
                continue;
            }
            int arriving = rowOnEdge(argument, edge);
            if ((step == Step.GUESS || step == Step.WIDEN) && flow.isRetreating(edge)) {
                arriving = enlarged(type, old, arriving, step);
            }
            if (all == NONE) {
                all = arriving;
            } else {
                table.meet(type, all, arriving);
            }
            if (table.isTop(type, all)) {
                break;
            }
        }
        if (step == Step.NARROW && all != NONE) {
            table.both(type, all, old);
        }
        return all;
    }

    /** The edge's conditions apply after widening as well, so a counter grows only as far as its loop lets it. */
    private int enlarged(int type, int old, int arriving, Step step) {
        int row = table.copy(old);
        table.widen(type, row, arriving);
        int end = step == Step.GUESS ? foundInequality() : NONE;
        if (end != NONE) {
            table.meet(type, arriving, table.exactly(type, conditions().constant(end)));
            table.both(type, row, arriving);
        }
        table.reduce(type, row);
        assumeFound(type, row);
        return row;
    }

    /** A found condition that its subject differs from a constant, or NONE. */
    private int foundInequality() {
        for (int i = 0; i < found.size(); i++) {
            int condition = found.getInt(i);
            if (conditions().relation(condition) == Relations.UNEQUAL
                    && conditions().other(condition) == NONE) {
                return condition;
            }
        }
        return NONE;
    }

    private void findIn(int value, int block) {
        found.clear();
        if (!Constants.isInteger(body, value)) {
            conditions().collect(value, block, found);
        }
    }

    private void findOnEdge(int value, int edge) {
        found.clear();
        conditions().collectOnEdge(value, edge, found);
    }

    /** Goes from the outermost inward, the order in which a chain of tests narrows a value down. */
    private void assumeFound(int type, int row) {
        int mark = table.mark();
        for (int i = found.size() - 1; i >= 0; i--) {
            int condition = found.getInt(i);
            int other = conditions().other(condition);
            int bound = other == NONE ? table.exactly(type, conditions().constant(condition)) : row(other);
            if (bound != NONE) {
                table.assume(type, row, Relations.comparison(conditions().relation(condition), type), bound);
            }
        }
        if (!found.isEmpty()) {
            table.reduce(type, row);
        }
        table.release(mark);
    }

    private boolean isJoin(int value) {
        int block = body.block(value);
        return body.opcode(value) == Opcode.PARAMETER && block != NONE && flow.predecessorCount(block) > 0;
    }

    int indexOf(int parameter) {
        int block = body.block(parameter);
        if (parameter >= indices.length || indices[parameter] == 0) {
            indices = IntArrays.grow(indices, body.valueCount());
            for (int i = 0; i < body.parameterCount(block); i++) {
                indices[body.parameter(block, i)] = i + 1;
            }
        }
        return indices[parameter] - 1;
    }
}
