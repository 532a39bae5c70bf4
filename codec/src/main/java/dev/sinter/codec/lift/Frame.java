package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/** An open construct, or the function itself. */
final class Frame {
    private static final int NONE = Body.NONE;

    /** The height of the operand stack below the frame's parameters. */
    final int height;

    /** The label's values travel in consecutive variables from this one. */
    int firstVariable;

    int labelArity;
    int loopHeader = NONE;
    int outerLoop;

    /** Edges to the frame's end, which has no block until the code gets there: a list that {@link Constructs} keeps. */
    int firstExit = NONE;

    /** For an {@code if} until its {@code else}: the edge taken on zero, and the parameters' values. */
    int elseEdge = NONE;

    int[] elseValues = IntArrays.EMPTY_ARRAY;

    /** The latest switch that has an edge to this label, by its block, and that edge's position. */
    int switchBlock = NONE;

    int switchSuccessor;

    /** Where the instructions that may throw are noted, as far as the code has got; null if nothing would catch. */
    @Nullable
    ThrowSites guard;

    /** For a {@code try} or {@code try_table}: what its body has thrown and its clauses have yet to catch. */
    @Nullable
    ThrowSites thrown;

    /** The kind, tag and label of each clause of a {@code try_table}. */
    int[] clauses = IntArrays.EMPTY_ARRAY;

    /** The exception that the current {@code catch} has caught. */
    int caught = NONE;

    Frame(int height, @Nullable ThrowSites guard) {
        this.height = height;
        this.guard = guard;
    }
}
