package dev.sinter.ir.ssa;

import static java.util.Objects.requireNonNull;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Exceptions in SSA form.
 *
 * <p>A <em>handler</em> is a block that starts with {@code catch} or {@code catch_all}, whose results are the payload
 * and then the exception itself. Only exceptional edges enter it. These are all the edges of a {@code throw} or
 * {@code throw_ref}, and all but the first of a {@code try_call}; an exception takes the first whose handler fits it,
 * or else leaves the function. Wherever a handler is listed, the same one follows it, as when {@code try}s nest.
 *
 * <p>A {@code try_call} that returns takes its first edge. If its results are picked, that is at the start of the
 * edge's target, which has no other way in. So no result is in scope in a handler, and dominance needs no exception.
 */
public final class Handlers {
    /** The extra word of a catch that must not be lowered to {@code try_table}, unless its function has to use that. */
    public static final long LEGACY = 1;

    /** An exceptional edge's cost to a {@link Budget}: it takes memory, and is visited by every pass. */
    public static final int STEPS_PER_EDGE = 16;

    /** What is known of callees where nothing is. */
    static final IntPredicate ANY_CALL_THROWS = _ -> true;

    private Handlers() {}

    public static boolean isHandler(Body body, int block) {
        return body.first(block) != Body.NONE && body.opcode(body.first(block)).isCatch();
    }

    /** Whether a block starts with what an edge brings besides arguments, so that no other block can stand before it. */
    public static boolean receivesResults(Body body, int block) {
        return body.start(block) != body.first(block);
    }

    /** The position of a block's first exceptional edge, or of the end of its edges. */
    public static int firstEdge(Body body, int block) {
        Opcode terminator = body.opcode(body.last(block));
        return terminator.isTryCall() ? 1 : terminator.isThrow() ? 0 : body.successorCount(block);
    }

    /** The first handler of a block's terminator, or {@link Body#NONE}. */
    public static int innermost(Body body, int block) {
        int first = firstEdge(body, block);
        return first < body.successorCount(block) ? body.successor(block, first) : Body.NONE;
    }

    /** For each reachable handler, the one that gets what does not fit it, or {@link Body#NONE}. */
    public static int[] fallbacks(Body body) {
        int[] next = new int[body.blockCount()];
        Arrays.fill(next, Body.NONE);
        for (int block : body.flow().order()) {
            for (int i = firstEdge(body, block) + 1; i < body.successorCount(block); i++) {
                next[body.successor(block, i - 1)] = body.successor(block, i);
            }
        }
        return next;
    }

    /** Whether nothing that a block's terminator throws can leave the function. */
    public static boolean catchAll(Body body, int block) {
        int count = body.successorCount(block);
        return count > 0 && body.opcode(body.first(body.successor(block, count - 1))) == Opcode.CATCH_ALL;
    }

    /** The instruction that picks one of a tuple's results, or {@link Body#NONE}. */
    public static int result(Body body, int tuple, int index) {
        int result = firstResult(body, tuple);
        while (isResultOf(body, result, tuple) && body.immediate(result) < index) {
            result = body.next(result);
        }
        return isResultOf(body, result, tuple) && body.immediate(result) == index ? result : Body.NONE;
    }

    /** Where the instructions that pick a tuple's results start, if there are any. */
    public static int firstResult(Body body, int tuple) {
        return body.opcode(tuple).isTryCall() ? body.first(body.successor(body.block(tuple), 0)) : body.next(tuple);
    }

    private static boolean isResultOf(Body body, int instruction, int tuple) {
        return body.opcode(instruction) == Opcode.RESULT && body.operand(instruction, 0) == tuple;
    }

    /** Makes a {@code try_call} a plain call and a jump. A single result is then the call itself. */
    public static void unguard(Body body, int call, Declarations declarations, Substitution results) {
        int block = body.block(call);
        int result = firstResult(body, call);
        int type = Typing.resultType(Typing.of(body, declarations, call).results());
        body.replaceByJump(block, body.edge(block, 0));
        body.setOpcode(call, requireNonNull(body.opcode(call).asPlainCall()));
        body.setType(call, type);
        body.insertBefore(body.last(block), call);
        for (int next; isResultOf(body, result, call); result = next) {
            next = body.next(result);
            body.remove(result);
            if (type == ValueType.TUPLE) {
                body.insertBefore(body.last(block), result);
            } else {
                results.replace(result, call);
            }
        }
    }

    /** Adds instructions that pick results of these types to the end of a block, and returns them. */
    public static int[] pickResults(Body body, int block, int tuple, int[] types) {
        int[] picked = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            picked[i] = body.create(Opcode.RESULT, types[i], 1, i, 0);
            body.setOperand(picked[i], 0, tuple);
            body.append(block, picked[i]);
        }
        return picked;
    }
}
