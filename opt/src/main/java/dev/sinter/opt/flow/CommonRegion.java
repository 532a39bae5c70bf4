package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether one region can do the work of another. A region is all that a block dominates, so it has one way
 * in, and its values leave it only as arguments.
 *
 * <p>Blocks are paired by following the edges from the two roots, and values by following the operands from the effects.
 * Each pair is assumed to agree while its operands are examined, which is an induction on the steps of a run and so
 * copes with loops. Values from outside, and constants, may differ: they become the region's <em>inputs</em>.
 */
final class CommonRegion {
    private static final int NONE = Body.NONE;

    /** How deep an expression may be that is taken out of a region, to become an input. */
    private static final int MAX_INVARIANT_DEPTH = 3;

    /** The values that the two sides bring for one purpose. */
    record Input(int left, int right) {}

    /**
     * An operand of a left instruction, or an argument of a left edge, that must take an input instead. Without one, it
     * is a constant that must be made again, since its block will no longer dominate the region.
     */
    record Site(boolean isEdge, int user, int index, int input) {}

    private final Body body;
    private final Regions regions;
    private final Parameters parameters;
    private final int leftRoot;
    private final int rightRoot;

    // From left to right, except that blocks also map back, since each edge must have just one counterpart.
    private final Int2IntOpenHashMap blocks = new Int2IntOpenHashMap();
    private final Int2IntOpenHashMap edges = new Int2IntOpenHashMap();
    private final Int2IntOpenHashMap values = new Int2IntOpenHashMap();

    /** The left edges that stay in the region, by their targets. */
    private final Int2ObjectOpenHashMap<IntArrayList> innerEdges = new Int2ObjectOpenHashMap<>();

    private final IntArrayList exits = new IntArrayList();
    private final IntArrayList pendingBlocks = new IntArrayList();
    private final IntArrayList pendingValues = new IntArrayList();
    private final List<Input> inputs = new ArrayList<>();
    private final Long2IntOpenHashMap inputNumbers = new Long2IntOpenHashMap();
    private final List<Site> sites = new ArrayList<>();
    private int saving = -Prices.LABEL - Prices.BRANCH;

    private CommonRegion(Body body, Regions regions, Parameters parameters, int leftRoot, int rightRoot) {
        this.body = body;
        this.regions = regions;
        this.parameters = parameters;
        this.leftRoot = leftRoot;
        this.rightRoot = rightRoot;
        blocks.defaultReturnValue(NONE);
        values.defaultReturnValue(NONE);
    }

    /** How the regions correspond, or null if they do not. */
    static @Nullable CommonRegion match(
            Body body, Regions regions, Parameters parameters, int leftRoot, int rightRoot) {
        CommonRegion match = new CommonRegion(body, regions, parameters, leftRoot, rightRoot);
        return match.compareBlocks() && match.compareValues() ? match : null;
    }

    /** About how many bytes are saved if the left region serves both. */
    int saving() {
        return saving;
    }

    List<Input> inputs() {
        return inputs;
    }

    List<Site> sites() {
        return sites;
    }

    /** The right parameter that plays the part of a left one, or NONE if the region never needs it. */
    int counterpart(int parameter) {
        return values.get(parameter);
    }

    /** Leaves the left region only the locations and hints that hold for both. */
    void mergeNotes() {
        for (Int2IntMap.Entry pair : edges.int2IntEntrySet()) {
            body.setLikely(pair.getIntKey(), body.isLikely(pair.getIntKey()) && body.isLikely(pair.getIntValue()));
        }
        for (Int2IntMap.Entry pair : values.int2IntEntrySet()) {
            body.mergeLocation(pair.getIntKey(), pair.getIntValue());
        }
    }

    private boolean compareBlocks() {
        pairBlocks(leftRoot, rightRoot);
        while (!pendingBlocks.isEmpty()) {
            int left = pendingBlocks.popInt();
            if (!compareEffects(left, blocks.get(left)) || !compareEdges(left, blocks.get(left))) {
                return false;
            }
        }
        return true;
    }

    private boolean pairBlocks(int left, int right) {
        if (!blocks.containsKey(left) && !blocks.containsKey(right)) {
            blocks.put(left, right);
            blocks.put(right, left);
            innerEdges.put(left, new IntArrayList());
            pendingBlocks.add(left);
            saving += Prices.BRANCH;
        }
        return blocks.get(left) == right;
    }

    private boolean compareEffects(int leftBlock, int rightBlock) {
        int left = nextEffect(body.first(leftBlock));
        int right = nextEffect(body.first(rightBlock));
        while (body.opcode(left) == Opcode.SWITCH
                ? body.opcode(right) == Opcode.SWITCH
                : Likeness.areAlike(body, left, right)) {
            values.put(left, right);
            pendingValues.add(left);
            if (left == body.last(leftBlock)) {
                return true;
            }
            left = nextEffect(body.next(left));
            right = nextEffect(body.next(right));
        }
        return false;
    }

    private int nextEffect(int start) {
        int instruction = start;
        while (body.isMovable(instruction)) {
            instruction = body.next(instruction);
        }
        return instruction;
    }

    private boolean compareEdges(int leftBlock, int rightBlock) {
        int left = body.last(leftBlock);
        int right = body.last(rightBlock);
        if (body.opcode(left) == Opcode.SWITCH) {
            boolean agree = body.caseCount(left) == body.caseCount(right);
            for (int i = 0; agree && i < body.caseCount(left); i++) {
                agree = pairEdges(
                        body.edge(leftBlock, body.caseSuccessor(left, i)),
                        body.edge(rightBlock, body.caseSuccessor(right, i)));
            }
            saving += body.caseCount(left);
            return agree;
        }
        int flip = testsOpposite(left, right) ? 1 : 0;
        for (int i = 0; i < body.successorCount(leftBlock); i++) {
            if (!pairEdges(body.edge(leftBlock, i), body.edge(rightBlock, i ^ flip))) {
                return false;
            }
        }
        return true;
    }

    private boolean testsOpposite(int left, int right) {
        return body.opcode(left) == Opcode.BRANCH
                && regions.contains(leftRoot, body.block(body.operand(left, 0)))
                && regions.contains(rightRoot, body.block(body.operand(right, 0)))
                && Negations.of(body.opcode(body.operand(left, 0))) == body.opcode(body.operand(right, 0));
    }

    private boolean pairEdges(int left, int right) {
        if (edges.containsKey(left)) {
            return edges.get(left) == right;
        }
        edges.put(left, right);
        int target = body.target(left);
        if (!regions.contains(leftRoot, target)) {
            exits.add(left);
            return target == body.target(right) && regions.isRetreating(left) == regions.isRetreating(right);
        }
        if (!regions.contains(rightRoot, body.target(right)) || !pairBlocks(target, body.target(right))) {
            return false;
        }
        innerEdges.get(target).add(left);
        return true;
    }

    private boolean compareValues() {
        for (int i = 0; i < exits.size(); i++) {
            for (int index = 0; index < body.argumentCount(exits.getInt(i)); index++) {
                if (!compareArguments(exits.getInt(i), index, index)) {
                    return false;
                }
            }
        }
        while (!pendingValues.isEmpty()) {
            int left = pendingValues.popInt();
            int right = values.get(left);
            if (!(body.opcode(left) == Opcode.PARAMETER ? compareSources(left, right) : compareOperands(left, right))) {
                return false;
            }
        }
        return true;
    }

    private boolean compareSources(int left, int right) {
        int leftIndex = parameters.positionOf(left);
        int rightIndex = parameters.positionOf(right);
        IntArrayList entrances = innerEdges.get(body.block(left));
        for (int i = 0; i < entrances.size(); i++) {
            if (!compareArguments(entrances.getInt(i), leftIndex, rightIndex)) {
                return false;
            }
        }
        return true;
    }

    private boolean compareArguments(int edge, int leftIndex, int rightIndex) {
        return compare(
                body.argument(edge, leftIndex), body.argument(edges.get(edge), rightIndex), true, edge, leftIndex);
    }

    private boolean compareOperands(int left, int right) {
        if (testsOpposite(left, right)) {
            return pairValues(body.operand(left, 0), body.operand(right, 0));
        }
        saving += body.opcode(left).has(Traits.TERMINATES) ? 0 : Prices.of(body, left);
        Likeness.align(body, left, right);
        for (int i = 0; i < body.operandCount(left); i++) {
            if (!compare(body.operand(left, i), body.operand(right, i), false, left, i)) {
                return false;
            }
        }
        return true;
    }

    private boolean compare(int left, int right, boolean isEdge, int user, int index) {
        if (body.type(left) != body.type(right)) {
            return false;
        }
        if (isInside(left, leftRoot) && isInside(right, rightRoot) && Likeness.areAlike(body, left, right)) {
            if (body.opcode(left) == Opcode.PARAMETER) {
                return blocks.get(body.block(left)) == body.block(right) && pairValues(left, right);
            }
            if (!body.isMovable(left)) {
                return values.get(left) == right;
            }
            if (pairValues(left, right)) {
                return true;
            }
        }
        if (!isInvariant(left, leftRoot, MAX_INVARIANT_DEPTH) || !isInvariant(right, rightRoot, MAX_INVARIANT_DEPTH)) {
            return false;
        }
        saving += Prices.push(body, right);
        if (!Constants.areSame(body, left, right)) {
            addSite(left, right, isEdge, user, index);
            return Likeness.canShareParameter(body, left, right);
        }
        if (left != right && !regions.contains(leftRoot, body.block(left))) {
            sites.add(new Site(isEdge, user, index, NONE));
        }
        return true;
    }

    /** Whether the value is, or can be, computed before the region. */
    private boolean isInvariant(int value, int root, int depth) {
        if (!isInside(value, root)) {
            return true;
        }
        boolean isInvariant = depth > 0 && body.isMovable(value) && Integers.isInteger(body, value);
        for (int i = 0; isInvariant && i < body.operandCount(value); i++) {
            isInvariant = isInvariant(body.operand(value, i), root, depth - 1);
        }
        return isInvariant;
    }

    private boolean isInside(int value, int root) {
        return regions.contains(root, body.block(value)) && !body.opcode(value).has(Traits.CONSTANT);
    }

    private boolean pairValues(int left, int right) {
        if (!values.containsKey(left)) {
            values.put(left, right);
            pendingValues.add(left);
            return true;
        }
        saving += Prices.LOCAL;
        return values.get(left) == right;
    }

    private void addSite(int left, int right, boolean isEdge, int user, int index) {
        long key = (long) left << Integer.SIZE | right;
        if (!inputNumbers.containsKey(key)) {
            inputNumbers.put(key, inputs.size());
            inputs.add(new Input(left, right));
            saving -= priceOfPassing(left) + priceOfPassing(right);
        }
        saving += Prices.push(body, left) - Prices.LOCAL;
        sites.add(new Site(isEdge, user, index, inputNumbers.get(key)));
    }

    /** A value that is in a local can often leave it to the input. */
    private int priceOfPassing(int value) {
        return Prices.LOCAL + (body.opcode(value).has(Traits.CONSTANT) ? Prices.push(body, value) : 0);
    }
}
