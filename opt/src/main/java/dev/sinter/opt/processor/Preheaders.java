package dev.sinter.opt.processor;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.opt.flow.Edits;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Gives each loop a block that runs once just before it. */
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
                insert(body, flow, block);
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
        int first = entries.getInt(0);
        if (entries.size() == 1 && body.successorCount(body.source(first)) == 1) {
            return;
        }
        body.setCurrentLocation(body.location(body.last(body.source(first))));
        int preheader = body.addBlock();
        int jump = Edits.appendJump(body, preheader, header);
        if (entries.size() == 1) {
            Edits.redirect(body, jump, header, Edits.argumentsOf(body, first));
            body.redirect(first, preheader);
            return;
        }
        for (int i = 0; i < body.parameterCount(header); i++) {
            body.addArgument(jump, body.addParameter(preheader, body.type(body.parameter(header, i))));
        }
        for (int i = 0; i < entries.size(); i++) {
            Edits.retarget(body, entries.getInt(i), preheader);
        }
    }
}
