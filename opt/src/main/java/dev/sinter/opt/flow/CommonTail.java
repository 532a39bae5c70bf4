package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;

/**
 * The tail that two blocks with the same successors can best share, and the bytes that sharing it would save.
 *
 * <p>It grows backwards from the terminators as a set of <em>pairs</em>, each a value on the left and the one that plays
 * its part on the right. A pair joins the tail if it is the same operation on both sides and nothing but the tail uses
 * it, in just those parts. Effects join in their order, and pure operations as soon as they can, wherever they stand.
 * A pair that stays outside becomes a parameter.
 */
final class CommonTail {
    private static final int NONE = Body.NONE;
    private static final int OUTSIDE = Integer.MAX_VALUE;

    /** Bounds the work on one candidate. What remains of a longer tail is merged in the next wave. */
    private static final int MAX_PAIRS = 256;

    private final Body body;
    private final Census census;
    private int leftBlock;
    private int rightBlock;

    // By pair.
    private final int[] lefts = new int[MAX_PAIRS];
    private final int[] rights = new int[MAX_PAIRS];
    private final int[] operandUses = new int[MAX_PAIRS];
    private final int[] argumentUses = new int[MAX_PAIRS];
    private final int[] positions = new int[MAX_PAIRS];
    private final int[] savings = new int[MAX_PAIRS];
    private int pairCount;

    /** The pairs that have joined, last instruction first. */
    private final int[] members = new int[MAX_PAIRS];

    private int memberCount;
    private int saving;
    private int bestLength;
    private int bestSaving;

    CommonTail(Body body, Census census) {
        this.body = body;
        this.census = census;
    }

    /** Finds the best tail and returns its saving, which is negative if sharing would not pay. */
    int match(int left, int right) {
        // The left block's edges are the ones that stay.
        boolean isExchanged = loopsBack(body, census, left, right);
        leftBlock = isExchanged ? right : left;
        rightBlock = isExchanged ? left : right;
        pairCount = 0;
        memberCount = 0;
        saving = 0;
        bestSaving = Short.MIN_VALUE;
        int one = body.last(leftBlock);
        int other = body.last(rightBlock);
        while (one != NONE && other != NONE && joinEffect(one, other)) {
            one = census.earlierEffect(one);
            other = census.earlierEffect(other);
        }
        return bestSaving;
    }

    /** Whether a block goes back to a loop that the other enters. Their tail would be the loop's new header. */
    static boolean loopsBack(Body body, Census census, int block, int other) {
        for (int i = 0; i < body.successorCount(block); i++) {
            if (census.isRetreating(body.edge(block, i)) && !census.isRetreating(body.edge(other, i))) {
                return true;
            }
        }
        return false;
    }

    /** How many instructions the best tail has. */
    int length() {
        return bestLength;
    }

    /** The pair at a position of the tail, counting back from the terminators. */
    int member(int position) {
        return members[position];
    }

    boolean isMember(int pair) {
        return positions[pair] < bestLength;
    }

    int pairCount() {
        return pairCount;
    }

    int left(int pair) {
        return lefts[pair];
    }

    int right(int pair) {
        return rights[pair];
    }

    /** The pair of two values, or NONE. */
    int find(int left, int right) {
        int pair = pairCount - 1;
        while (pair >= 0 && (lefts[pair] != left || rights[pair] != right)) {
            pair--;
        }
        return pair;
    }

    private int pairOf(int left, int right) {
        int pair = find(left, right);
        if (pair == NONE) {
            pair = pairCount++;
            lefts[pair] = left;
            rights[pair] = right;
            operandUses[pair] = 0;
            argumentUses[pair] = 0;
            savings[pair] = 0;
            positions[pair] = OUTSIDE;
        }
        return pair;
    }

    /** Adds an effect, and then the pure operations that this frees. Tells whether the tail may grow further. */
    private boolean joinEffect(int left, int right) {
        int own = pairCount < MAX_PAIRS ? pairOf(left, right) : NONE;
        if (own == NONE || !canJoin(own) || !join(own)) {
            return false;
        }
        // A call is never parted from the instructions that pick its results.
        if (body.opcode(left) == Opcode.RESULT) {
            return true;
        }
        considerStopping();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (int pair = 0; pair < pairCount; pair++) {
                if (positions[pair] == OUTSIDE && body.isMovable(lefts[pair]) && canJoin(pair) && pays(pair)) {
                    if (!join(pair)) {
                        return false;
                    }
                    considerStopping();
                    grew = true;
                }
            }
        }
        return true;
    }

    private boolean canJoin(int pair) {
        int uses = operandUses[pair] + argumentUses[pair];
        return census.uses(lefts[pair]) == uses
                && census.uses(rights[pair]) == uses
                && areAlike(lefts[pair], rights[pair]);
    }

    /** Whether each block computes its value by the same operation. */
    private boolean areAlike(int left, int right) {
        return Likeness.areAlike(body, left, right)
                && !body.opcode(left).has(Traits.CONSTANT)
                && body.opcode(left) != Opcode.PARAMETER
                && !body.opcode(left).isCatch()
                && body.block(left) == leftBlock
                && body.block(right) == rightBlock;
    }

    /** Whether a pure operation is not better left outside, as one parameter in place of several. */
    private boolean pays(int pair) {
        Likeness.align(body, lefts[pair], rights[pair]);
        int inside = savingInside(pair);
        for (int i = 0; i < body.operandCount(lefts[pair]); i++) {
            int left = body.operand(lefts[pair], i);
            int right = body.operand(rights[pair], i);
            if (Constants.areSame(body, left, right)) {
                inside += Prices.push(body, left);
            } else if (!areAlike(left, right) && find(left, right) == NONE) {
                inside += savingOutside(left, right, 1, 0);
            }
        }
        return inside >= savings[pair];
    }

    /** Fails if the operands cannot be paired, or there is no room for them. */
    private boolean join(int pair) {
        positions[pair] = memberCount;
        members[memberCount++] = pair;
        reprice(pair, savingInside(pair));
        for (int i = 0; i < body.operandCount(lefts[pair]); i++) {
            if (!use(body.operand(lefts[pair], i), body.operand(rights[pair], i), false)) {
                return false;
            }
        }
        for (int successor = 0; memberCount == 1 && successor < body.successorCount(leftBlock); successor++) {
            int left = body.edge(leftBlock, successor);
            int right = body.edge(rightBlock, successor);
            for (int i = 0; i < body.argumentCount(left); i++) {
                if (!use(body.argument(left, i), body.argument(right, i), true)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean use(int left, int right, boolean isArgument) {
        if (Constants.areSame(body, left, right)) {
            saving += !isArgument || body.opcode(left).has(Traits.CONSTANT) ? Prices.push(body, left) : 0;
            return true;
        }
        if (pairCount == MAX_PAIRS || !Likeness.canShareParameter(body, left, right)) {
            return false;
        }
        int pair = pairOf(left, right);
        int[] counts = isArgument ? argumentUses : operandUses;
        counts[pair]++;
        reprice(pair, savingOutside(left, right, operandUses[pair], argumentUses[pair]));
        return true;
    }

    private void reprice(int pair, int newSaving) {
        saving += newSaving - savings[pair];
        savings[pair] = newSaving;
    }

    /** One copy of the operation goes, and with it the accesses to its local. */
    private int savingInside(int pair) {
        int value = lefts[pair];
        if (body.opcode(value) == Opcode.JUMP || body.opcode(value) == Opcode.BRANCH) {
            return 0;
        }
        int uses = operandUses[pair];
        int accesses = argumentUses[pair] > 0 ? Math.max(1, uses) : uses > 1 ? uses : 0;
        return Prices.of(body, value) + accesses * Prices.LOCAL;
    }

    /** A parameter that is only handed on shares the local of the one that it feeds, and so changes nothing. */
    private int savingOutside(int left, int right, int operands, int arguments) {
        if (operands == 0) {
            return 0;
        }
        return savingOnSide(left, leftBlock, rightBlock, operands, arguments)
                + savingOnSide(right, rightBlock, leftBlock, operands, arguments)
                - operands * Prices.LOCAL;
    }

    /** What one block spent on pushing a value for the tail, less what it will spend on passing it. */
    private int savingOnSide(int value, int block, int otherBlock, int operands, int arguments) {
        int pushes = operands * Prices.push(body, value);
        if (arguments > 0) {
            return isFresh(value, block, operands + arguments) ? pushes - Prices.LOCAL : pushes;
        }
        if (body.opcode(value).has(Traits.CONSTANT)) {
            return pushes - Prices.push(body, value) - Prices.CONSTANT_PASSED;
        }
        if (isFresh(value, block, operands)) {
            return operands == 1 ? -Prices.LOCAL : pushes - Prices.LOCAL;
        }
        // A value that may be live on both sides cannot lend its local to the parameter.
        return census.reaches(value, otherBlock) ? pushes - Prices.LOCAL : pushes;
    }

    /** Whether a block computes the value for the tail alone. */
    private boolean isFresh(int value, int block, int uses) {
        return body.block(value) == block
                && census.uses(value) == uses
                && body.opcode(value) != Opcode.PARAMETER
                && !body.opcode(value).has(Traits.CONSTANT);
    }

    /** A lone jump is no tail: sharing it would only make another. */
    private void considerStopping() {
        int total = saving + savingInControl() + savingIfEmptied(leftBlock) + savingIfEmptied(rightBlock);
        if (total > bestSaving && (memberCount > 1 || body.opcode(lefts[0]) != Opcode.JUMP)) {
            bestSaving = total;
            bestLength = memberCount;
        }
    }

    /** The tail needs a label, and one of the blocks a branch to it. */
    private int savingInControl() {
        return switch (body.successorCount(leftBlock)) {
            case 0 -> -Prices.LABEL - Prices.BRANCH;
            case 1 -> census.predecessorCount(body.successor(leftBlock, 0)) == 2 ? 0 : -Prices.LABEL;
            default -> -Prices.LABEL;
        };
    }

    /** A block with nothing left needs no label or {@code if} of its own, unless it must set a parameter for a label. */
    private int savingIfEmptied(int block) {
        if (memberCount < census.length(block)) {
            return 0;
        }
        if (!census.isLabelled(block)) {
            return body.successorCount(block) == 0 ? Prices.LABEL : 1;
        }
        int[] values = block == leftBlock ? lefts : rights;
        for (int pair = 0; pair < pairCount; pair++) {
            if (positions[pair] == OUTSIDE && body.opcode(values[pair]).has(Traits.CONSTANT)) {
                return 0;
            }
        }
        return Prices.LABEL + Prices.BRANCH;
    }
}
