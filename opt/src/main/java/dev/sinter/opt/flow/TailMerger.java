package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import java.util.PriorityQueue;

/**
 * Lets blocks that end alike, and then go to the same places, share their {@link CommonTail}.
 *
 * <p>The two {@link Candidates} that save most merge first. Their shared tail is a candidate in turn, which is how many
 * blocks come to share one. Where whole blocks have merged, their predecessors now have the same successors and are the
 * candidates of the next wave. So equal regions close like a zip, from the bottom up.
 *
 * <p>Every path runs the same effects in the same order as before. Forward edges merge with forward edges and back edges
 * with back edges, so no loop gains an entry. The only way into a loop may merge with a back edge too: the tail is then
 * the new header, which undoes the rotation or peeling that copied it.
 */
final class TailMerger {
    private static final int NONE = Body.NONE;

    /** How many times, on average, a block may be a candidate. */
    private static final int MAX_CANDIDACIES = 8;

    /** How many neighbours on each side a block is compared with. */
    private static final int WINDOW = 6;

    /** A merge may lose a byte, since it lets others join the tail, or the predecessors merge, for less. */
    private static final int LEAST_SAVING = -1;

    /** Two places among the candidates, and the blocks that they held when it was priced. */
    private record Offer(int saving, int leftPlace, int left, int rightPlace, int right) implements Comparable<Offer> {
        @Override
        public int compareTo(Offer other) {
            return saving != other.saving ? Integer.compare(other.saving, saving) : Integer.compare(left, other.left);
        }
    }

    private final Body body;
    private final Parameters parameters;
    private final Census census;
    private final CommonTail tail;
    private final PriorityQueue<Offer> offers = new PriorityQueue<>();

    /** The blocks that have given up their tails in this wave. */
    private final IntArrayList heads = new IntArrayList();

    private TailMerger(Body body) {
        this.body = body;
        parameters = new Parameters(body);
        census = new Census(body);
        tail = new CommonTail(body, census);
    }

    /** Tells whether anything has merged. */
    static boolean run(Body body) {
        int[] wave = body.flow().order();
        int blockCount = body.blockCount();
        TailMerger merger = new TailMerger(body);
        for (int fuel = MAX_CANDIDACIES * wave.length; wave.length > 1 && fuel > 0; fuel -= wave.length) {
            merger.merge(wave);
            wave = merger.nextWave();
        }
        return body.blockCount() > blockCount;
    }

    private void merge(int[] wave) {
        for (int block : wave) {
            orderEdges(block);
        }
        Candidates candidates = new Candidates(body, census, wave);
        for (int place = 0; place < candidates.size(); place++) {
            makeOffers(candidates, place, true);
        }
        while (!offers.isEmpty()) {
            Offer offer = offers.remove();
            if (candidates.block(offer.leftPlace) == offer.left
                    && candidates.block(offer.rightPlace) == offer.right
                    && tail.match(offer.left, offer.right) >= LEAST_SAVING) {
                candidates.replace(offer.leftPlace, offer.rightPlace, SharedTail.make(body, census, tail));
                heads.add(offer.left);
                heads.add(offer.right);
                makeOffers(candidates, offer.leftPlace, true);
                makeOffers(candidates, offer.leftPlace, false);
            }
        }
    }

    /** Makes branches to the same two blocks test in the same sense, where that is free. */
    private void orderEdges(int block) {
        int branch = body.last(block);
        if (body.opcode(branch) == Opcode.BRANCH && body.successor(block, 0) > body.successor(block, 1)) {
            int condition = body.operand(branch, 0);
            Opcode opposite = Negations.of(body.opcode(condition));
            if (opposite != null && census.uses(condition) == 1) {
                body.setOperand(branch, 0, Edits.negate(body, condition, opposite));
                census.addUse(body.operand(branch, 0));
                body.swapEdges(block);
            }
        }
    }

    private void makeOffers(Candidates candidates, int place, boolean isForwards) {
        int other = candidates.neighbour(place, isForwards);
        for (int count = 0; count < WINDOW && other != NONE; count++) {
            int saving = tail.match(candidates.block(place), candidates.block(other));
            if (saving >= LEAST_SAVING) {
                offers.add(new Offer(saving, place, candidates.block(place), other, candidates.block(other)));
            }
            other = candidates.neighbour(other, isForwards);
        }
    }

    /** The blocks that now lead to a shared tail. The latest heads go first, so that an edge moves only once. */
    private int[] nextWave() {
        IntLinkedOpenHashSet wave = new IntLinkedOpenHashSet();
        while (!heads.isEmpty()) {
            int head = heads.popInt();
            wave.add(head);
            if (head != Body.ENTRY && census.length(head) == 1 && canBypass(head)) {
                int[] entrances = census.entrances(head);
                bypass(head, entrances);
                wave.remove(head);
                for (int edge : entrances) {
                    wave.add(body.source(edge));
                }
            }
        }
        return wave.toIntArray();
    }

    /** A head stays if it is a loop's header, or if several edges would each have to set the constants that it passes. */
    private boolean canBypass(int head) {
        int onward = body.edge(head, 0);
        int otherUses = 0;
        for (int i = 0; i < body.parameterCount(head); i++) {
            otherUses += census.uses(body.parameter(head, i));
        }
        boolean hasConstants = body.first(head) != body.last(head);
        for (int i = 0; i < body.argumentCount(onward); i++) {
            int argument = body.argument(onward, i);
            hasConstants |= body.opcode(argument).has(Traits.CONSTANT);
            otherUses -= body.block(argument) == head && body.opcode(argument) == Opcode.PARAMETER ? 1 : 0;
        }
        return otherUses == 0 && !census.isHeader(head) && (census.predecessorCount(head) == 1 || !hasConstants);
    }

    private void bypass(int head, int[] entrances) {
        int onward = body.edge(head, 0);
        Edits.moveContents(body, head, body.source(entrances[0]));
        for (int edge : entrances) {
            int[] replaced = Edits.argumentsOf(body, edge);
            parameters.bypass(edge);
            census.addEntrance(edge, census.isRetreating(onward));
            for (int i = 0; i < body.argumentCount(edge); i++) {
                census.addUse(body.argument(edge, i));
            }
            for (int argument : replaced) {
                census.removeUse(argument);
            }
        }
        census.drop(onward);
        for (int i = 0; i < body.argumentCount(onward); i++) {
            census.removeUse(body.argument(onward, i));
        }
    }
}
