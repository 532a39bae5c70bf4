package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Loops;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Decides where a legacy {@code try} ends. It encloses the code of its handler's <em>host</em>, which at first is the
 * immediate dominator, and so would enclose all that comes after the guarded calls too. A block that ranks after the
 * handler cannot lead to it, so that block is hoisted: it follows the host instead of its own dominator.
 *
 * <p>Edges lead to higher ranks, so whatever a hoisted block branches to is hoisted at least as far. Nothing leaves a
 * loop that it belongs to, or a handler whose exception may still be rethrown.
 */
final class TryPlacement {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final ControlFlow flow;
    private final Dominators dominators;
    private final BitSet isRethrown;
    private final Budget budget;
    private final int[] hosts;
    private final BitSet isHoisted = new BitSet();

    /** For a host, the rank of its latest handler, or 0. */
    private final int[] handlerRanks;

    /** The nearest host whose {@code try} is known to enclose each block. */
    private final int[] enclosing;

    /** The nearest handler above each block whose exception is rethrown, or the entry. */
    private final int[] catchers;

    /** The guests of each host that no {@code try} has claimed since they came, as linked lists. */
    private final int[] lastGuests;

    private final int[] earlierGuests;
    private final BitSet isInTry = new BitSet();

    /** For a handler, the depth of the innermost loop around it or around any handler after it. */
    private final int[] chainDepths;

    TryPlacement(Body body, BitSet isRethrown) {
        this.body = body;
        this.isRethrown = isRethrown;
        flow = body.flow();
        dominators = flow.dominators();
        budget = new Budget(body);
        hosts = new int[body.blockCount()];
        handlerRanks = new int[body.blockCount()];
        catchers = new int[body.blockCount()];
        earlierGuests = new int[body.blockCount()];
        enclosing = new int[body.blockCount()];
        Arrays.fill(enclosing, NONE);
        lastGuests = enclosing.clone();
        chainDepths = chainDepths();
        int[] order = flow.order();
        for (int rank = 1; rank < order.length; rank++) {
            place(order[rank]);
        }
        for (int rank = 1; rank < order.length; rank++) {
            int host = hosts[order[rank]];
            isInTry.set(order[rank], isInTry.get(host) || rank < handlerRanks[host]);
        }
    }

    int host(int block) {
        return hosts[block];
    }

    /** Whether the block must follow its host's code, even if it has one way in. */
    boolean isHoisted(int block) {
        return isHoisted.get(block);
    }

    boolean opensTry(int block) {
        return handlerRanks[block] > 0;
    }

    /** Whether the block's code stands in the first part of some {@code try}. */
    boolean isInTry(int block) {
        return isInTry.get(block) || opensTry(block);
    }

    private void place(int block) {
        int parent = dominators.parent(block);
        catchers[block] = isRethrown.get(parent) ? parent : catchers[parent];
        int limit = leastDepth(block);
        int host = parent;
        while (enclosing[host] != NONE && dominators.depth(enclosing[host]) >= limit) {
            host = enclosing[host];
            budget.spend(1);
        }
        hosts[block] = host;
        isHoisted.set(block, opensTry(host));
        if (Handlers.isHandler(body, block)) {
            handlerRanks[host] = flow.rank(block);
            encloseGuests(host);
        }
        enclosing[block] = enclosing[host];
        earlierGuests[block] = lastGuests[host];
        lastGuests[host] = block;
    }

    /** The depth in the dominator tree above which the block can have no host. A handler stays inside the next. */
    private int leastDepth(int block) {
        return Math.max(dominators.depth(catchers[block]), Math.max(loopDepth(block), chainDepths[block]));
    }

    private int[] chainDepths() {
        int[] depths = new int[body.blockCount()];
        for (int block : flow.order()) {
            for (int i = body.successorCount(block) - 1, depth = 0; i >= Handlers.firstEdge(body, block); i--) {
                depth = Math.max(depth, loopDepth(body.successor(block, i)));
                depths[body.successor(block, i)] = depth;
            }
        }
        return depths;
    }

    /** The depth in the dominator tree of the innermost loop that the block is in and does not head, or 0. */
    private int loopDepth(int block) {
        Loops loops = flow.loops();
        int loop = loops.isHeader(block) ? loops.parent(block) : loops.innermost(block);
        return loop == NONE ? 0 : dominators.depth(loop);
    }

    private void encloseGuests(int host) {
        IntArrayList pending = IntArrayList.of(host);
        while (!pending.isEmpty()) {
            int block = pending.popInt();
            for (int guest = lastGuests[block]; guest != NONE; guest = earlierGuests[guest]) {
                enclosing[guest] = host;
                pending.add(guest);
            }
            lastGuests[block] = NONE;
        }
    }
}
