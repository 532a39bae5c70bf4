package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;

/**
 * Values that share a local. An argument joins its parameter's web, so that the edge needs no copy, unless the two
 * webs are ever live at once. A web is known by one of its values.
 */
final class Webs {
    private final LiveRanges live;
    private final Positions[] ranges;
    private final int[] parents;

    /** Pairs of webs known to overlap. Many edges may ask about the same two, and the test is not free. */
    private final LongOpenHashSet conflicts = new LongOpenHashSet(0);

    private Webs(LiveRanges live) {
        this.live = live;
        this.ranges = live.ranges();
        this.parents = new int[ranges.length];
        for (int value = 0; value < parents.length; value++) {
            parents[value] = value;
        }
    }

    /** Back edges choose first, since a copy there would run on every iteration. */
    static Webs coalesce(Body body, LiveRanges live) {
        Webs webs = new Webs(live);
        webs.coalesceEdges(body, true);
        webs.coalesceEdges(body, false);
        return webs;
    }

    private void coalesceEdges(Body body, boolean retreating) {
        ControlFlow flow = body.flow();
        for (int block : flow.order()) {
            for (int p = 0; body.parameterCount(block) > 0 && p < flow.predecessorCount(block); p++) {
                int edge = flow.incomingEdge(block, p);
                for (int i = 0; flow.isRetreating(edge) == retreating && i < body.argumentCount(edge); i++) {
                    if (!body.opcode(body.argument(edge, i)).has(Traits.CONSTANT)) {
                        join(of(body.parameter(block, i)), of(body.argument(edge, i)));
                    }
                }
            }
        }
    }

    private void join(int first, int second) {
        long pair = (long) first << Integer.SIZE | second;
        if (first == second || conflicts.contains(pair)) {
            return;
        }
        if (ranges[first].overlaps(ranges[second])) {
            conflicts.add(pair);
        } else {
            extend(first, ranges[second]);
            parents[second] = first;
        }
    }

    int of(int value) {
        int web = value;
        while (parents[web] != web) {
            parents[web] = parents[parents[web]];
            web = parents[web];
        }
        return web;
    }

    Positions range(int web) {
        return ranges[web];
    }

    /** Claims positions at which the web was not live. */
    void extend(int web, Positions positions) {
        ranges[web] = ranges[web].plus(positions);
    }

    /** The position at which a value enters its local. */
    int definition(int value) {
        return live.definition(value);
    }
}
