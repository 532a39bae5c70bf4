package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;

/**
 * An exceptional edge has no room for a copy, so a handler's parameter gets its value before the call. Unless the
 * argument shares the parameter's web, that web is reserved for it at the exit of the calling block.
 */
final class Reservations {
    private static final int NONE = Body.NONE;

    /** How many reservations may be looked at for each value. After that, webs that have any stay apart. */
    private static final int FUEL_PER_VALUE = 256;

    private final Body body;
    private final Schedule schedule;
    private final Webs webs;

    /** For each web, the argument that it must hold at the exit of each block. */
    private final Int2ObjectOpenHashMap<Int2IntOpenHashMap> byWeb = new Int2ObjectOpenHashMap<>(0);

    private long fuel;

    Reservations(Body body, Schedule schedule, Webs webs) {
        this.body = body;
        this.schedule = schedule;
        this.webs = webs;
        fuel = (long) FUEL_PER_VALUE * body.valueCount();
    }

    void addHandler(int handler) {
        ControlFlow flow = body.flow();
        for (int i = 0; i < body.parameterCount(handler); i++) {
            Int2IntOpenHashMap arguments = new Int2IntOpenHashMap();
            for (int p = 0; p < flow.predecessorCount(handler); p++) {
                arguments.put(flow.predecessor(handler, p), body.argument(flow.incomingEdge(handler, p), i));
            }
            byWeb.put(body.parameter(handler, i), arguments);
        }
    }

    /** The value for which a web is reserved at a block's exit, or NONE. */
    int holder(int web, int block) {
        Int2IntOpenHashMap arguments = byWeb.isEmpty() ? null : byWeb.get(web);
        return arguments == null ? NONE : arguments.getOrDefault(block, NONE);
    }

    boolean allowJoining(int first, int second) {
        return byWeb.isEmpty() || (leavesRoom(first, second) && leavesRoom(second, first));
    }

    private boolean leavesRoom(int web, int other) {
        Int2IntOpenHashMap arguments = byWeb.get(web);
        if (arguments == null) {
            return true;
        }
        fuel -= arguments.size();
        if (fuel < 0) {
            return false;
        }
        for (Int2IntMap.Entry entry : arguments.int2IntEntrySet()) {
            int exit = schedule.exit(entry.getIntKey());
            int rival = holder(other, entry.getIntKey());
            boolean isTaken = rival != NONE
                    ? !Constants.areSame(body, rival, entry.getIntValue())
                    : webs.range(other).overlaps(exit, exit + 1);
            if (isTaken && webs.of(entry.getIntValue()) != other) {
                return false;
            }
        }
        return true;
    }

    /** Follows the joining of two webs, after which the arguments that are in the joint one need no copy. */
    void join(int web, int absorbed) {
        if (byWeb.isEmpty() || !(byWeb.containsKey(web) || byWeb.containsKey(absorbed))) {
            return;
        }
        Int2IntOpenHashMap waiting = new Int2IntOpenHashMap();
        for (int part : new int[] {web, absorbed}) {
            Int2IntOpenHashMap arguments = byWeb.remove(part);
            if (arguments != null) {
                waiting.putAll(arguments);
            }
        }
        waiting.values().removeIf((int argument) -> webs.of(argument) == web);
        if (!waiting.isEmpty()) {
            byWeb.put(web, waiting);
        }
    }
}
