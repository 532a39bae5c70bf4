package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/**
 * Lets one region serve for all that are equal to it and lead to the same places, as {@link CommonRegion} judges. This
 * takes in one step the loops and switches at which {@link TailMerger} must stop.
 *
 * <p>Larger regions go first. A merge changes only the ways into the two roots, so all smaller regions stay what they
 * were. Two regions with the same exits in the same directions cannot lie on one forward path, so no cycle arises.
 */
final class RegionMerger {
    private static final int NONE = Body.NONE;

    /** How many different regions with one hash a further one is compared with. */
    private static final int MAX_LEADERS = 6;

    /** How often, on average, an instruction may take part in a comparison. */
    private static final int MAX_COMPARISONS = 16;

    private final Body body;
    private final ControlFlow flow;
    private final Dominators dominators;
    private final Regions regions;
    private final Parameters parameters;

    /** By position in the dominator tree's preorder. */
    private final BitSet deleted = new BitSet();

    /** For a root that serves several regions, the one edge by which it is now entered. */
    private final Int2IntOpenHashMap sharedEntrances = new Int2IntOpenHashMap();

    private long fuel;

    private RegionMerger(Body body) {
        this.body = body;
        flow = body.flow();
        dominators = flow.dominators();
        regions = new Regions(body);
        parameters = new Parameters(body);
        fuel = (long) MAX_COMPARISONS * body.valueCount();
    }

    /** Tells whether anything has merged. */
    static boolean run(Body body) {
        return body.flow().dominators().isReducible() && new RegionMerger(body).mergeAll();
    }

    private boolean mergeAll() {
        IntArrayList roots = new IntArrayList();
        for (int block : flow.order()) {
            if ((dominators.size(block) > 1 || flow.loops().isHeader(block)) && canBeGated(block)) {
                roots.add(block);
            }
        }
        roots.sort((int one, int other) -> dominators.size(one) != dominators.size(other)
                ? Integer.compare(dominators.size(other), dominators.size(one))
                : Long.compare(regions.hash(one), regions.hash(other)));
        IntArrayList leaders = new IntArrayList();
        for (int i = 0; i < roots.size() && fuel > 0; i++) {
            int root = roots.getInt(i);
            if (!leaders.isEmpty() && !mayBeEqual(leaders.getInt(0), root)) {
                leaders.clear();
            }
            if (!deleted.get(dominators.entry(root)) && !joinAny(leaders, root)) {
                leaders.add(root);
            }
        }
        return !deleted.isEmpty();
    }

    /** A side that has no use for a parameter passes a zero. */
    private boolean canBeGated(int root) {
        for (int i = 0; i < body.parameterCount(root); i++) {
            if (!ValueType.hasDefault(body.type(body.parameter(root, i)))) {
                return false;
            }
        }
        return root != Body.ENTRY && !Handlers.receivesResults(body, root);
    }

    private boolean mayBeEqual(int one, int other) {
        return dominators.size(one) == dominators.size(other) && regions.hash(one) == regions.hash(other);
    }

    private boolean joinAny(IntArrayList leaders, int root) {
        for (int i = leaders.size() - 1; i >= Math.max(0, leaders.size() - MAX_LEADERS); i--) {
            fuel -= regions.weight(root);
            CommonRegion match = CommonRegion.match(body, regions, parameters, leaders.getInt(i), root);
            if (match != null && match.saving() > 0) {
                merge(match, leaders.getInt(i), root);
                return true;
            }
        }
        return false;
    }

    /** Both sides enter through a new block, whose parameters are those of the left root and then the inputs. */
    private void merge(CommonRegion match, int left, int right) {
        match.mergeNotes();
        body.setCurrentLocation(Provenance.UNKNOWN);
        int gate = body.addBlock();
        int entrance = Edits.appendJump(body, gate, left);
        int leftWay = divertEntrances(left, gate);
        int rightWay = divertEntrances(right, gate);
        for (int i = 0; i < body.parameterCount(left); i++) {
            int parameter = body.parameter(left, i);
            body.addArgument(entrance, body.addParameter(gate, body.type(parameter)));
            body.addArgument(leftWay, body.parameter(body.source(leftWay), i));
            body.addArgument(rightWay, standIn(match.counterpart(parameter), parameter, body.source(rightWay)));
        }
        for (CommonRegion.Input input : match.inputs()) {
            body.addParameter(gate, body.type(input.left()));
            body.addArgument(leftWay, before(left, input.left(), body.last(body.source(leftWay))));
            body.addArgument(rightWay, before(right, input.right(), body.last(body.source(rightWay))));
        }
        for (CommonRegion.Site site : match.sites()) {
            supply(site, gate, body.parameterCount(left));
        }
        sharedEntrances.put(left, entrance);
        deleted.set(dominators.entry(right), dominators.entry(right) + dominators.size(right));
    }

    /** What the right side passes for a left parameter: its own counterpart, or anything if the parameter is unused. */
    private int standIn(int counterpart, int parameter, int side) {
        if (counterpart != NONE) {
            return body.parameter(side, parameters.positionOf(counterpart));
        }
        int zero = Constants.zero(body, body.type(parameter));
        body.insertBefore(body.last(side), zero);
        return zero;
    }

    /** Leads the ways into a root to a new block with the same parameters, and returns its edge to the gate. */
    private int divertEntrances(int root, int gate) {
        int side = body.addBlock();
        for (int i = 0; i < body.parameterCount(root); i++) {
            body.addParameter(side, body.type(body.parameter(root, i)));
        }
        if (sharedEntrances.containsKey(root)) {
            Edits.retarget(body, sharedEntrances.get(root), side);
        } else {
            for (int p = 0; p < flow.predecessorCount(root); p++) {
                if (!regions.isRetreating(flow.incomingEdge(root, p))) {
                    Edits.retarget(body, flow.incomingEdge(root, p), side);
                }
            }
        }
        return Edits.appendJump(body, side, gate);
    }

    /** An input's value at a position before its region, computed there if it was computed within. */
    private int before(int root, int value, int position) {
        if (!regions.contains(root, body.block(value))) {
            return value;
        }
        int copy = body.copy(value);
        for (int i = 0; i < body.operandCount(copy); i++) {
            body.setOperand(copy, i, before(root, body.operand(copy, i), position));
        }
        body.insertBefore(position, copy);
        return copy;
    }

    private void supply(CommonRegion.Site site, int gate, int firstInput) {
        int old = site.isEdge() ? body.argument(site.user(), site.index()) : body.operand(site.user(), site.index());
        int value = site.input() == NONE
                ? Edits.availableAt(body, body.last(gate), old)
                : body.parameter(gate, firstInput + site.input());
        if (site.isEdge()) {
            body.setArgument(site.user(), site.index(), value);
        } else {
            body.setOperand(site.user(), site.index(), value);
        }
    }
}
