package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the forward analyses know about the integers of one body. Nothing is computed until it is asked for, and
 * nothing twice.
 *
 * <p>A question starts a depth-first search through the values that the answer {@linkplain Equations depends on}, which
 * finds their strongly connected components as Gabow does and solves each when it is complete. A cycle starts with no
 * values at all, and grows until a whole round changes nothing. Its facts then hold by induction on the execution,
 * whatever was guessed on the way. A cycle that does not settle in time gets top.
 *
 * <p>Facts stay true while the body changes in ways that keep every value and add no path, so a pass that only
 * replaces values by equal ones and removes edges may go on asking.
 */
public final class Facts {
    private static final int NONE = Body.NONE;
    private static final int MAX_ROUNDS = 16;

    /** How many evaluations all cycles together may take, for each value of the body. */
    private static final int FUEL_PER_VALUE = 12;

    private static final int BASE_FUEL = 512;

    private final Body body;
    private final FactTable table = new FactTable();

    /** Null if the facts are {@link #local}. */
    private final @Nullable ControlFlow flow;

    private @Nullable Equations equations;
    private int fuel;

    /** Values to enter, and the complements of values to leave. */
    private final IntArrayList work = new IntArrayList();

    /** The values that have been entered and not solved, and the positions among them at which components begin. */
    private final IntArrayList open = new IntArrayList();

    private final IntArrayList boundaries = new IntArrayList();

    /** One more than each open value's position. */
    private int[] positions = IntArrays.EMPTY_ARRAY;

    private Facts(Body body, @Nullable ControlFlow flow) {
        this.body = body;
        this.flow = flow;
        fuel = BASE_FUEL + FUEL_PER_VALUE * body.valueCount();
    }

    public static Facts of(Body body) {
        return new Facts(body, body.flow());
    }

    /** Facts that look no further than a value's opcode. They are cheap, and serve for a body that is being built. */
    public static Facts local(Body body) {
        return new Facts(body, null);
    }

    /** Where the answers are. Others may add rows of their own. */
    public FactTable table() {
        return table;
    }

    /** The row of what is true of an integer wherever it can be used. */
    public int row(int value) {
        if (flow == null) {
            return localRow(value);
        }
        work.add(value);
        search();
        return equations().row(value);
    }

    private int localRow(int value) {
        int a = topOfOperand(value, 0);
        int b = topOfOperand(value, 1);
        int c = topOfOperand(value, 2);
        return table.result(body.opcode(value), body.type(value), body.immediate(value), a, b, c);
    }

    private int topOfOperand(int value, int index) {
        return FactTable.reads(body.opcode(value), index) ? table.top(body.type(body.operand(value, index))) : NONE;
    }

    /** The row of what is true of an integer in one block, given the branches that lead there. */
    public int rowIn(int value, int block) {
        if (flow == null) {
            return row(value);
        }
        equations().addDependenciesIn(value, block, work);
        search();
        return equations().rowIn(value, block);
    }

    int rowOnEdge(int value, int edge) {
        equations().addDependenciesOnEdge(value, edge, work);
        search();
        return equations().rowOnEdge(value, edge);
    }

    /** A parameter's position in its block. */
    int indexOf(int parameter) {
        return equations().indexOf(parameter);
    }

    Conditions conditions() {
        return equations().conditions();
    }

    private Equations equations() {
        if (equations == null) {
            equations = new Equations(body, Objects.requireNonNull(flow), table);
        }
        return equations;
    }

    private void search() {
        Equations system = equations();
        positions = IntArrays.grow(positions, body.valueCount());
        while (!work.isEmpty()) {
            int value = work.popInt();
            if (value < 0) {
                leave(~value);
            } else if (system.row(value) == NONE && (positions[value] != 0 || !system.solveAlone(value))) {
                enter(value);
            }
        }
    }

    private void enter(int value) {
        if (positions[value] == 0) {
            open.add(value);
            positions[value] = open.size();
            boundaries.add(open.size());
            work.add(~value);
            equations().addDependencies(value, work);
        }
        while (boundaries.topInt() > positions[value]) {
            boundaries.popInt();
        }
    }

    private void leave(int value) {
        if (boundaries.topInt() != positions[value]) {
            return;
        }
        int start = boundaries.popInt() - 1;
        if (start == open.size() - 1) {
            equations().update(value, Equations.Step.GROW);
        } else {
            solve(inProgramOrder(start));
        }
        open.size(start);
    }

    /** Any order is sound. In this one a round carries a change all the way through a loop. */
    private int[] inProgramOrder(int start) {
        long[] keys = new long[open.size() - start];
        for (int i = 0; i < keys.length; i++) {
            int value = open.getInt(start + i);
            int rank =
                    body.block(value) == NONE ? 0 : Objects.requireNonNull(flow).rank(body.block(value));
            keys[i] = (2L * rank + (body.opcode(value) == Opcode.PARAMETER ? 0 : 1)) << Integer.SIZE | value;
        }
        Arrays.sort(keys);
        int[] values = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            values[i] = (int) keys[i];
        }
        return values;
    }

    private void solve(int[] cycle) {
        Equations system = equations();
        int[] changes = new int[cycle.length];
        boolean isSettled = false;
        for (int round = 0; !isSettled && round < MAX_ROUNDS && fuel > 0; round++) {
            isSettled = true;
            for (int i = 0; i < cycle.length; i++) {
                if (system.update(cycle[i], Equations.Step.after(changes[i]))) {
                    changes[i]++;
                    isSettled = false;
                }
            }
            fuel -= cycle.length;
        }
        for (int value : cycle) {
            if (isSettled && system.row(value) != NONE) {
                system.update(value, Equations.Step.NARROW);
            } else {
                system.giveUp(value);
            }
        }
    }
}
