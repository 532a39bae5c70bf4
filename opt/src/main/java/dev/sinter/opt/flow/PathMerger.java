package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;

/** Merges the code that paths have in common before they meet. Tails and regions each open the way for the other. */
public final class PathMerger {
    /** Each round gets past one more loop on the way up. */
    private static final int MAX_ROUNDS = 8;

    private PathMerger() {}

    public static void run(Body body) {
        for (int round = 0; round < MAX_ROUNDS && body.flow().order().length > 2; round++) {
            if (TailMerger.run(body)) {
                FlowCleaner.run(body);
            }
            if (!RegionMerger.run(body)) {
                return;
            }
            DeadCode.remove(body);
            FlowCleaner.run(body);
        }
    }
}
