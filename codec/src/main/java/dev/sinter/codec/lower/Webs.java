package dev.sinter.codec.lower;

import dev.sinter.ir.program.Renumbering;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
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

    private final Body body;
    private final Schedule schedule;
    private final Reservations reservations;

    private Webs(Body body, Schedule schedule) {
        this.body = body;
        this.schedule = schedule;
        live = LiveRanges.compute(body, schedule);
        ranges = live.ranges();
        parents = Renumbering.identity(ranges.length);
        reservations = new Reservations(body, schedule, this);
    }

    /** Handlers choose first, since their copies cannot be saved by falling through; then back edges, where one would run on every iteration. */
    static Webs coalesce(Body body, Schedule schedule) {
        Webs webs = new Webs(body, schedule);
        if (schedule.unwinding.hasHandlers()) {
            webs.coalesceHandlers();
        }
        for (int block : body.flow().order()) {
            webs.coalesceEdges(block, true);
        }
        for (int block : body.flow().order()) {
            webs.coalesceEdges(block, false);
        }
        return webs;
    }

    private void coalesceHandlers() {
        IntArrayList handlers = new IntArrayList(body.flow().order());
        handlers.removeIf((int block) -> !Handlers.isHandler(body, block));
        for (int handler : handlers) {
            reservations.addHandler(handler);
        }
        for (int handler : handlers) {
            coalesceEdges(handler, false);
        }
    }

    private void coalesceEdges(int block, boolean retreating) {
        ControlFlow flow = body.flow();
        for (int p = 0; body.parameterCount(block) > 0 && p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            for (int i = 0; flow.isRetreating(edge) == retreating && i < body.argumentCount(edge); i++) {
                int parameter = body.parameter(block, i);
                int argument = body.argument(edge, i);
                if (!body.opcode(argument).has(Traits.CONSTANT) && mayShareType(parameter, argument)) {
                    join(of(parameter), of(argument));
                }
            }
        }
    }

    /** An argument of a subtype would lose what its other users may need. */
    private boolean mayShareType(int parameter, int argument) {
        return body.type(parameter) == body.type(argument)
                || (schedule.uses(argument) == 1 && body.opcode(argument) != Opcode.PARAMETER);
    }

    private void join(int first, int second) {
        long pair = (long) first << Integer.SIZE | second;
        if (first == second || conflicts.contains(pair)) {
            return;
        }
        if (ranges[first].overlaps(ranges[second]) || !reservations.allowJoining(first, second)) {
            conflicts.add(pair);
        } else {
            extend(first, ranges[second]);
            parents[second] = first;
            reservations.join(first, second);
        }
    }

    Reservations reservations() {
        return reservations;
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
