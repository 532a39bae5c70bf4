package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each web a local. Webs of one type share a local if they are never live at once, the function's parameters
 * included. The busiest locals get the indices that fit in one byte.
 */
final class Locals {
    private static final int ONE_BYTE_INDICES = 128;

    /** How many locals past those are tried for a web before it gets a new one. */
    private static final int MAX_FAR_PROBES = 128;

    private static final class Local {
        int type;
        Positions range;
        int accesses;
        int index;

        /** The local is known to be taken from the start of the latest web up to here. */
        int takenUntil;

        Local(int type, Positions range) {
            this.type = type;
            this.range = range;
        }
    }

    private final Body body;
    private final Webs webs;
    private final int[] accesses;
    private final Local[] byWeb;
    private final List<Local> locals = new ArrayList<>();

    private int lastFarProbe;

    private Locals(Body body, Webs webs) {
        this.body = body;
        this.webs = webs;
        accesses = new int[body.valueCount()];
        byWeb = new Local[body.valueCount()];
    }

    static Locals allocate(Body body, Webs webs, Listing listing) {
        Locals locals = new Locals(body, webs);
        locals.countAccesses(listing);
        locals.assign();
        return locals;
    }

    int count() {
        return locals.size();
    }

    int type(int index) {
        return locals.get(index).type;
    }

    void makeNullable(int index) {
        locals.get(index).type = ValueType.nullable(type(index));
    }

    /** It changes once, in {@link #number}. */
    int indexOf(int value) {
        return byWeb[webs.of(value)].index;
    }

    private void countAccesses(Listing listing) {
        int[] steps = listing.steps();
        for (int position = listing.size() - 1; position >= 0; position--) {
            if (Step.isAccess(steps[position])) {
                accesses[webs.of(Step.subject(steps[position]))]++;
            }
        }
    }

    /** First fit, in the order in which the webs start. */
    private void assign() {
        for (int i = 0; i < body.parameterCount(Body.ENTRY); i++) {
            addLocal(webs.of(body.parameter(Body.ENTRY, i)));
        }
        LongArrayList starts = new LongArrayList();
        for (int web = 0; web < accesses.length; web++) {
            if (accesses[web] > 0 && byWeb[web] == null) {
                starts.add((long) webs.range(web).first() << Integer.SIZE | web);
            }
        }
        LongArrays.quickSort(starts.elements(), 0, starts.size());
        for (int i = 0; i < starts.size(); i++) {
            int web = (int) starts.getLong(i);
            if (!joinLocal(web)) {
                addLocal(web);
            }
            byWeb[web].accesses += accesses[web];
        }
    }

    private void addLocal(int web) {
        byWeb[web] = new Local(body.type(web), webs.range(web));
        byWeb[web].index = locals.size();
        locals.add(byWeb[web]);
    }

    /** Tries the first locals in order, and some of the rest in rotation. */
    private boolean joinLocal(int web) {
        int far = locals.size() - ONE_BYTE_INDICES;
        int type = body.type(web);
        Positions range = webs.range(web);
        int start = range.first();
        for (int i = 0, probes = Math.min(locals.size(), ONE_BYTE_INDICES + MAX_FAR_PROBES); i < probes; i++) {
            Local local = locals.get(i < ONE_BYTE_INDICES ? i : ONE_BYTE_INDICES + ++lastFarProbe % far);
            if (local.type != type || local.takenUntil > start) {
                continue;
            }
            local.takenUntil = local.range.endOfIntervalAt(start);
            if (local.takenUntil == start && !local.range.overlaps(range)) {
                // Later webs start no earlier, so what is over can be forgotten.
                local.range = local.range.last() <= start ? range : local.range.plus(range);
                byWeb[web] = local;
                return true;
            }
        }
        return false;
    }

    /** Locals are declared in runs of one type, so they are sorted by type on each side of the one-byte boundary. */
    void number() {
        int parameters = body.parameterCount(Body.ENTRY);
        int boundary = Math.clamp(ONE_BYTE_INDICES, parameters, locals.size());
        if (boundary < locals.size()) {
            locals.subList(parameters, locals.size()).sort((one, other) -> other.accesses - one.accesses);
            locals.subList(boundary, locals.size()).sort((one, other) -> Integer.compare(one.type, other.type));
        }
        locals.subList(parameters, boundary).sort((one, other) -> Integer.compare(other.type, one.type));
        for (int i = 0; i < locals.size(); i++) {
            locals.get(i).index = i;
        }
    }
}
