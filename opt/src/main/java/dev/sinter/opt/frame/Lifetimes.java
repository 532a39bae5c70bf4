package dev.sinter.opt.frame;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;

/**
 * Where each stack slot may be alive, and so which slots can share bytes.
 *
 * <p>Two slots are alive at once only if one begins while the other lives. Being perhaps alive at the same place is not
 * enough, since each may have come by its own path.
 */
final class Lifetimes {
    /** Further slots count as alive throughout, which keeps the work in proportion to the body. */
    private static final int MAX_FOLLOWED = 512;

    private final Body body;
    private final ControlFlow flow;

    /** The slots that are followed have numbers, which index the sets below. */
    private final Int2IntOpenHashMap numbers = new Int2IntOpenHashMap();

    private final BitSet[] aliveAtBegin;
    private final BitSet[] aliveAtExit;
    private final boolean followsAll;

    Lifetimes(Body body, IntList slots) {
        this.body = body;
        flow = body.flow();
        numbers.defaultReturnValue(Body.NONE);
        BitSet isBegun = StackSlots.begun(body);
        for (int slot : slots) {
            if (isBegun.get(slot) && numbers.size() < MAX_FOLLOWED) {
                numbers.put(slot, numbers.size());
            }
        }
        followsAll = numbers.size() == slots.size();
        aliveAtBegin = emptySets(numbers.size());
        aliveAtExit = emptySets(body.blockCount());
        if (!numbers.isEmpty()) {
            solve();
        }
    }

    private static BitSet[] emptySets(int count) {
        BitSet[] sets = new BitSet[count];
        for (int i = 0; i < count; i++) {
            sets[i] = new BitSet(0);
        }
        return sets;
    }

    /** A block is visited again only when a set before it has grown, and the earliest such block goes first. */
    private void solve() {
        int[] order = flow.order();
        BitSet pending = new BitSet();
        pending.set(0, order.length);
        for (int rank = 0; rank >= 0; rank = pending.nextSetBit(rank)) {
            pending.clear(rank);
            int block = order[rank];
            BitSet alive = walk(block);
            if (!alive.equals(aliveAtExit[block])) {
                aliveAtExit[block] = alive;
                for (int i = 0; i < body.successorCount(block); i++) {
                    pending.set(flow.rank(body.successor(block, i)));
                    rank = Math.min(rank, flow.rank(body.successor(block, i)));
                }
            }
        }
    }

    private BitSet walk(int block) {
        BitSet alive = new BitSet(0);
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            alive.or(aliveAtExit[flow.predecessor(block, p)]);
        }
        for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
            int number = StackSlots.isMarker(body.opcode(value)) ? numbers.get(body.operand(value, 0)) : Body.NONE;
            if (number != Body.NONE && body.opcode(value) == Opcode.STACK_BEGIN) {
                aliveAtBegin[number].or(alive);
                alive.set(number);
            } else if (number != Body.NONE) {
                alive.clear(number);
            }
        }
        return alive;
    }

    boolean overlap(int one, int other) {
        int first = numbers.get(one);
        int second = numbers.get(other);
        return first == Body.NONE
                || second == Body.NONE
                || aliveAtBegin[first].get(second)
                || aliveAtBegin[second].get(first);
    }

    boolean isAnyAliveAfter(int block) {
        return !followsAll || !aliveAtExit[block].isEmpty();
    }
}
