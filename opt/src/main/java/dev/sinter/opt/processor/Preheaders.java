package dev.sinter.opt.processor;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.opt.flow.Edits;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Gives each loop a block that runs once just before it, unless it starts with a handler, which only exceptions enter. */
final class Preheaders {
    private Preheaders() {}

    /** Returns whether the body has any loop. */
    static boolean insert(Body body) {
        ControlFlow flow = body.flow();
        boolean hasLoops = false;
        for (int block : flow.order()) {
            int count = flow.predecessorCount(block);
            if (count > 1
                    && flow.isRetreating(flow.incomingEdge(block, count - 1))
                    && flow.loops().isHeader(block)) {
                hasLoops = true;
                if (!Handlers.isHandler(body, block)) {
                    insert(body, flow, block);
                }
            }
        }
        return hasLoops;
    }

    private static void insert(Body body, ControlFlow flow, int header) {
        IntArrayList entries = new IntArrayList();
        for (int p = 0; p < flow.predecessorCount(header); p++) {
            if (!flow.loops().contains(header, flow.predecessor(header, p))) {
                entries.add(flow.incomingEdge(header, p));
            }
        }
        if (entries.size() > 1 || body.successorCount(body.source(entries.getInt(0))) > 1) {
            Edits.funnel(body, entries);
        }
    }
}
