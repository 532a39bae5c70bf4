package dev.sinter.codec.lower;

import dev.sinter.codec.lower.Copies.Early;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Finds the cheapest places for the copies that coalescing leaves.
 *
 * <p>Edges that give the same value to the same web can share one copy at a point that dominates them, provided that
 * the web is idle on every path from there. The copy then claims those positions for the web. In order of preference
 * it is no copy at all, for a zero in a local that nothing has written; a tee where the source is defined; or a get
 * and a set at the exit of the edges' common dominator.
 */
final class CopyPlacer {
    /** How many blocks one more edge may add to a copy's range. */
    private static final int MAX_BLOCKS_CLAIMED = 256;

    /** An edge argument that needs a copy. Requests that could share one sort together, in dominator preorder. */
    private record Request(int edge, int argument, int web, int kind, long identity, long extra, int preorder)
            implements Comparable<Request> {
        @Override
        public int compareTo(Request other) {
            int order = compareCopies(other);
            return order != 0 ? order : Integer.compare(preorder, other.preorder);
        }

        int compareCopies(Request other) {
            if (web != other.web || kind != other.kind) {
                return web != other.web ? Integer.compare(web, other.web) : Integer.compare(kind, other.kind);
            }
            return identity != other.identity
                    ? Long.compare(identity, other.identity)
                    : Long.compare(extra, other.extra);
        }
    }

    private final Body body;
    private final ControlFlow flow;
    private final Schedule schedule;
    private final Webs webs;
    private final Copies copies;

    // The range of the copy being placed: its own block from its position on, and the claimed blocks whole.

    private int home;
    private int source;
    private final boolean[] isClaimed;
    private final IntArrayList claimed = new IntArrayList();

    /** By web and block: the copy that has filled a {@linkplain Reservations reservation} on its way to other edges. */
    private final Long2ObjectOpenHashMap<Early> passing = new Long2ObjectOpenHashMap<>(0);

    private CopyPlacer(Body body, Schedule schedule, Webs webs) {
        this.body = body;
        this.flow = body.flow();
        this.schedule = schedule;
        this.webs = webs;
        this.copies = new Copies(body, schedule);
        this.isClaimed = new boolean[body.blockCount()];
    }

    static Copies place(Body body, Schedule schedule, Webs webs) {
        CopyPlacer placer = new CopyPlacer(body, schedule, webs);
        List<Request> requests = placer.requests();
        Collections.sort(requests);
        for (int start = 0, end = 0; start < requests.size(); start = end) {
            while (end < requests.size() && requests.get(start).compareCopies(requests.get(end)) == 0) {
                end++;
            }
            placer.placeShared(placer.placeAtOrigin(requests.subList(start, end)));
        }
        return placer.copies;
    }

    /** Shares no copy, and moves one no further than to just before its own branch. */
    static Copies placeSingly(Body body, Schedule schedule, Webs webs) {
        CopyPlacer placer = new CopyPlacer(body, schedule, webs);
        for (Request request : placer.requests()) {
            placer.placeShared(List.of(request));
        }
        return placer.copies;
    }

    private List<Request> requests() {
        List<Request> requests = new ArrayList<>();
        for (int block : flow.order()) {
            for (int i = 0; block != Body.ENTRY && i < body.parameterCount(block); i++) {
                int web = webs.of(body.parameter(block, i));
                for (int p = 0; p < flow.predecessorCount(block); p++) {
                    int edge = flow.incomingEdge(block, p);
                    if (webs.of(body.argument(edge, i)) != web) {
                        requests.add(request(edge, i, web));
                    }
                }
            }
        }
        return requests;
    }

    private Request request(int edge, int argument, int web) {
        int value = body.argument(edge, argument);
        int preorder = flow.dominators().entry(body.source(edge));
        Opcode opcode = body.opcode(value);
        return opcode.has(Traits.CONSTANT)
                ? new Request(edge, argument, web, opcode.ordinal(), body.immediate(value), body.extra(value), preorder)
                : new Request(edge, argument, web, Body.NONE, value, 0, preorder);
    }

    /** Serves what it can from the function's entry or the source's definition, and returns the other requests. */
    private List<Request> placeAtOrigin(List<Request> requests) {
        Request first = requests.getFirst();
        source = body.argument(first.edge, first.argument);
        boolean isZero = Constants.isZero(body, source);
        boolean hasTee = body.opcode(source) != Opcode.PARAMETER
                && !body.opcode(source).has(Traits.CONSTANT)
                && body.type(source) == body.type(first.web);
        if (!isZero && !hasTee) {
            return requests;
        }
        Early copy = new Early(source, first.web, isZero ? Early.ON_ENTRY : webs.definition(source), !isZero);
        home = isZero ? Body.ENTRY : body.block(source);
        if (!isIdle(copy.web, copy.position, home)) {
            return requests;
        }
        List<Request> rest = new ArrayList<>();
        for (Request request : requests) {
            if (claimPaths(copy.web, home, body.source(request.edge), home)) {
                copies.serve(request.edge, request.argument, copy);
            } else {
                rest.add(request);
            }
        }
        if (copy.clients > 0) {
            commit(copy);
        }
        return rest;
    }

    /** Lets each copy serve as many consecutive requests as it can. */
    private void placeShared(List<Request> requests) {
        for (int start = 0, end; start < requests.size(); start = end) {
            Request first = requests.get(start);
            home = body.source(first.edge);
            source = body.argument(first.edge, first.argument);
            end = start + 1;
            boolean isExceptional = Handlers.isHandler(body, body.target(first.edge));
            if (isExceptional && passing.containsKey(key(first.web, home))) {
                copies.serve(first.edge, first.argument, passing.get(key(first.web, home)));
                continue;
            }
            boolean isPossible = isIdle(first.web, schedule.exit(home), home);
            if (isExceptional && !isPossible) {
                throw new IllegalStateException("no room for a handler's argument");
            }
            while (isPossible && end < requests.size() && widen(first.web, body.source(requests.get(end).edge))) {
                end++;
            }
            if (!isPossible || (end == start + 1 && body.successorCount(home) == 1 && !isExceptional)) {
                copies.copyOnEdge(first.edge, first.argument);
                continue;
            }
            Early copy = new Early(source, first.web, schedule.exit(home), false);
            for (Request request : requests.subList(start, end)) {
                copies.serve(request.edge, request.argument, copy);
            }
            commit(copy);
        }
    }

    /** Tries to move the copy up far enough to reach the exit of another block too. */
    private boolean widen(int web, int block) {
        int common = flow.dominators().common(home, block);
        if (!isIdle(web, schedule.exit(common), common) || !claimPaths(web, common, block, home)) {
            return false;
        }
        home = common;
        return true;
    }

    /** Claims the blocks on all paths from the exit of {@code origin} to the exits of two that it dominates, or none. */
    private boolean claimPaths(int web, int origin, int first, int second) {
        int start = claimed.size();
        claim(first, origin);
        claim(second, origin);
        for (int i = start; i < claimed.size(); i++) {
            int block = claimed.getInt(i);
            if (claimed.size() - start + flow.predecessorCount(block) > MAX_BLOCKS_CLAIMED
                    || !isIdle(web, schedule.entry(block), block)) {
                release(start);
                return false;
            }
            for (int p = 0; p < flow.predecessorCount(block); p++) {
                claim(flow.predecessor(block, p), origin);
            }
        }
        return true;
    }

    private void claim(int block, int origin) {
        if (block != origin && !isClaimed[block]) {
            isClaimed[block] = true;
            claimed.add(block);
        }
    }

    private void release(int kept) {
        while (claimed.size() > kept) {
            isClaimed[claimed.popInt()] = false;
        }
    }

    /** Whether the web is free for the source from a position to the end of its block. */
    private boolean isIdle(int web, int position, int block) {
        int holder = webs.reservations().holder(web, block);
        return !webs.range(web).overlaps(position, schedule.exit(block) + 1)
                && (holder == Body.NONE || Constants.areSame(body, holder, source));
    }

    private static long key(int web, int block) {
        return (long) web << Integer.SIZE | block;
    }

    private void notePassing(Early copy, int block) {
        if (webs.reservations().holder(copy.web, block) != Body.NONE) {
            passing.put(key(copy.web, block), copy);
        }
    }

    private void commit(Early copy) {
        int[] ranks = new int[claimed.size()];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = flow.rank(claimed.getInt(i));
            notePassing(copy, claimed.getInt(i));
        }
        notePassing(copy, home);
        IntArrays.quickSort(ranks);
        int[] range = new int[2 * ranks.length + 2];
        int size = Positions.append(range, 0, copy.position, schedule.exit(home) + 1);
        for (int rank : ranks) {
            int block = flow.order()[rank];
            size = Positions.append(range, size, schedule.entry(block), schedule.exit(block) + 1);
        }
        webs.extend(copy.web, Positions.of(Arrays.copyOf(range, size)));
        copies.add(copy);
        release(0);
    }
}
