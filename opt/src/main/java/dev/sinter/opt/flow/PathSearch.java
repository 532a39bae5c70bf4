package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Looks at what may run between an instruction and one that it dominates. Each of the latter is asked about once. */
public final class PathSearch {
    private static final int NONE = Body.NONE;

    /** How many instructions and edges are looked at. */
    private static final int MAX_STEPS = 300;

    private final Body body;
    private final ControlFlow flow;

    /** For each block, the latest instruction whose search has been there. */
    private final int[] searchedBy;

    private final IntArrayList pending = new IntArrayList();

    public PathSearch(Body body) {
        this.body = body;
        flow = body.flow();
        searchedBy = new int[body.blockCount()];
        Arrays.fill(searchedBy, NONE);
    }

    /** Whether it is known that no write on any path between the two is one that disturbs. */
    public boolean isClear(int from, int to, IntPredicate disturbs) {
        int steps = 0;
        pending.clear();
        int block = body.block(to);
        int instruction = body.previous(to);
        while (true) {
            for (; instruction != NONE && instruction != from; instruction = body.previous(instruction)) {
                if (++steps > MAX_STEPS
                        || (body.opcode(instruction).has(Traits.WRITES) && disturbs.test(instruction))) {
                    return false;
                }
            }
            for (int p = 0; instruction == NONE && p < flow.predecessorCount(block); p++) {
                int predecessor = flow.predecessor(block, p);
                if (++steps > MAX_STEPS) {
                    return false;
                }
                if (searchedBy[predecessor] != to) {
                    searchedBy[predecessor] = to;
                    pending.add(predecessor);
                }
            }
            if (pending.isEmpty()) {
                return true;
            }
            block = pending.popInt();
            instruction = body.last(block);
        }
    }
}
