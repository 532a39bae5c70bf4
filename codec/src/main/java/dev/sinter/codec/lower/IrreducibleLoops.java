package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives every cycle a single entry, as WebAssembly's loops need.
 *
 * <p>A cycle with several entries runs through siblings in the dominator tree. Each run of siblings that such cycles
 * span gets a new header, which receives their edges and switches on where each was going. No code is duplicated, and
 * every definition still dominates its uses.
 */
final class IrreducibleLoops {
    private final Body body;
    private final ControlFlow flow;
    private final Dominators dominators;

    private IrreducibleLoops(Body body) {
        this.body = body;
        this.flow = body.flow();
        this.dominators = flow.dominators();
    }

    static void remove(Body body) {
        if (!body.flow().dominators().isReducible()) {
            IrreducibleLoops loops = new IrreducibleLoops(body);
            for (IntArrayList entries : loops.findEntries()) {
                loops.addHeader(entries);
            }
            if (!body.flow().dominators().isReducible()) {
                throw new Budget.Exhausted();
            }
        }
    }

    private List<IntArrayList> findEntries() {
        List<IntArrayList> runs = new ArrayList<>();
        // For each parent: the run that its children are joining, and the last rank that belongs to it.
        int[] currentRuns = new int[body.blockCount()];
        int[] runEnds = new int[body.blockCount()];
        for (int rank = 1; rank < flow.order().length; rank++) {
            int block = flow.order()[rank];
            int parent = dominators.parent(block);
            int end = lastSiblingWithEdgeTo(block);
            if (rank > runEnds[parent] && end > rank) {
                currentRuns[parent] = runs.size();
                runs.add(new IntArrayList());
            }
            runEnds[parent] = end > rank ? Math.max(runEnds[parent], end) : runEnds[parent];
            // The results that a block receives cannot pass a header. Compilers make no such block an entry.
            if (rank <= runEnds[parent] && !Handlers.receivesResults(body, block)) {
                runs.get(currentRuns[parent]).add(block);
            }
        }
        return runs;
    }

    /** The highest rank of a sibling from whose subtree an edge retreats to the block; the block's own if none. */
    private int lastSiblingWithEdgeTo(int block) {
        int last = flow.rank(block);
        for (int i = 0; i < flow.predecessorCount(block); i++) {
            int sibling = flow.predecessor(block, i);
            if (flow.isRetreating(flow.incomingEdge(block, i))) {
                while (dominators.parent(sibling) != dominators.parent(block)) {
                    sibling = dominators.parent(sibling);
                }
                last = Math.max(last, flow.rank(sibling));
            }
        }
        return last;
    }

    /** The header's parameters are the choice of entry, then the parameters of each entry in turn. */
    private void addHeader(IntArrayList entries) {
        int header = body.addBlock();
        int choice = body.addParameter(header, ValueType.I32);
        int[] cases = new int[entries.size()];
        for (int i = 0; i < cases.length; i++) {
            cases[i] = i;
            int entry = entries.getInt(i);
            int edge = body.addEdge(header, entry);
            for (int p = 0; p < body.parameterCount(entry); p++) {
                body.addArgument(edge, body.addParameter(header, body.type(body.parameter(entry, p))));
            }
        }
        body.append(header, body.createSwitch(choice, cases));
        int firstParameter = 1;
        for (int i = 0; i < cases.length; i++) {
            int entry = entries.getInt(i);
            for (int p = 0; p < flow.predecessorCount(entry); p++) {
                if (!dominators.dominates(entry, flow.predecessor(entry, p))) {
                    divert(flow.incomingEdge(entry, p), header, i, firstParameter);
                }
            }
            firstParameter += body.parameterCount(entry);
        }
    }

    private void divert(int edge, int header, int choice, int firstParameter) {
        int[] arguments = new int[body.parameterCount(header)];
        for (int i = 0; i < arguments.length; i++) {
            if (i >= firstParameter && i < firstParameter + body.argumentCount(edge)) {
                arguments[i] = body.argument(edge, i - firstParameter);
            } else {
                arguments[i] = i == 0
                        ? body.create(Opcode.I32_CONST, ValueType.I32, 0, choice, 0)
                        : Constants.zero(body, body.type(body.parameter(header, i)));
                body.insertBefore(body.last(body.source(edge)), arguments[i]);
            }
        }
        body.redirect(edge, header);
        for (int argument : arguments) {
            body.addArgument(edge, argument);
        }
    }
}
