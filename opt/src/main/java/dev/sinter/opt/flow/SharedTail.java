package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import java.util.Arrays;

/** Moves the left block's copy of a {@link CommonTail} to a new block, and deletes the right one's. */
final class SharedTail {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Census census;
    private final CommonTail tail;
    private final int left;
    private final int right;
    private final int merged;

    /** By pair. */
    private final int[] parameters;

    private SharedTail(Body body, Census census, CommonTail tail) {
        this.body = body;
        this.census = census;
        this.tail = tail;
        left = body.block(tail.left(tail.member(0)));
        right = body.block(tail.right(tail.member(0)));
        merged = body.addBlock();
        parameters = new int[tail.pairCount()];
        Arrays.fill(parameters, NONE);
    }

    /** Shares the tail that was matched last, and returns its block. */
    static int make(Body body, Census census, CommonTail tail) {
        SharedTail shared = new SharedTail(body, census, tail);
        int[] droppedEdges = Edits.edgesOf(body, shared.right);
        shared.split();
        shared.unifyOperands();
        shared.unifyArguments(droppedEdges);
        return shared.merged;
    }

    private void split() {
        int firstEffects = NONE;
        for (int position = tail.length() - 1; position >= 0; position--) {
            int pair = tail.member(position);
            firstEffects = firstEffects == NONE && !body.isMovable(tail.left(pair)) ? pair : firstEffects;
            body.remove(tail.left(pair));
            body.append(merged, tail.left(pair));
            body.remove(tail.right(pair));
        }
        int leftEffect = census.earlierEffect(tail.left(firstEffects));
        int rightEffect = census.earlierEffect(tail.right(firstEffects));
        boolean loopsBack = CommonTail.loopsBack(body, census, right, left);
        Edits.moveEdges(body, left, merged);
        body.detachEdges(right);
        Edits.appendJump(body, left, merged);
        Edits.appendJump(body, right, merged);
        census.addMerged(merged, left, right);
        census.addHead(left, leftEffect, false);
        census.addHead(right, rightEffect, loopsBack);
    }

    private void unifyOperands() {
        for (int position = 0; position < tail.length(); position++) {
            int kept = tail.left(tail.member(position));
            int dropped = tail.right(tail.member(position));
            body.mergeLocation(kept, dropped);
            for (int i = 0; i < body.operandCount(kept); i++) {
                body.setOperand(kept, i, unify(body.operand(kept, i), body.operand(dropped, i)));
            }
        }
    }

    private void unifyArguments(int[] droppedEdges) {
        for (int successor = 0; successor < droppedEdges.length; successor++) {
            int kept = body.edge(merged, successor);
            body.setLikely(kept, body.isLikely(kept) && body.isLikely(droppedEdges[successor]));
            for (int i = 0; i < body.argumentCount(kept); i++) {
                body.setArgument(kept, i, unify(body.argument(kept, i), body.argument(droppedEdges[successor], i)));
            }
            census.drop(droppedEdges[successor]);
        }
    }

    /** The value that stands for both in the merged block. */
    private int unify(int one, int other) {
        int value = one;
        if (!Constants.areSame(body, one, other)) {
            int pair = tail.find(one, other);
            value = tail.isMember(pair) ? one : parameterFor(pair);
        } else if (one != other) {
            value = Edits.availableAt(body, body.first(merged), one);
        }
        census.addUse(value);
        census.removeUse(one);
        census.removeUse(other);
        return value;
    }

    private int parameterFor(int pair) {
        if (parameters[pair] == NONE) {
            parameters[pair] = body.addParameter(merged, body.type(tail.left(pair)));
            body.addArgument(body.edge(left, 0), tail.left(pair));
            body.addArgument(body.edge(right, 0), tail.right(pair));
            census.addUse(tail.left(pair));
            census.addUse(tail.right(pair));
        }
        return parameters[pair];
    }
}
