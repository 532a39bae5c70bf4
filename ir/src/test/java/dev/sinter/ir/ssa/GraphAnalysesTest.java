package dev.sinter.ir.ssa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Compares dominators and loops with their definitions, computed naively. */
class GraphAnalysesTest {
    private static final int HUGE = 200_000;

    /** Mostly forward edges, so that graphs are deep; the rest go anywhere, so that many are irreducible. */
    private static Body randomGraph(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int count = random.nextInt(2, 24);
        int wildness = random.nextInt(2, 8);
        Body body = blocks(count);
        for (int block = 0; block < count; block++) {
            for (int edges = random.nextInt(10) == 0 ? 0 : random.nextInt(1, 4); edges > 0; edges--) {
                int nearby = Math.min(count - 1, block + random.nextInt(1, 3));
                body.addEdge(block, random.nextInt(wildness) == 0 ? random.nextInt(1, count) : nearby);
            }
        }
        return body;
    }

    private static Body blocks(int count) {
        Body body = new Body(FunctionType.NOTHING, 0);
        while (body.blockCount() < count) {
            body.addBlock();
        }
        return body;
    }

    /** The blocks that paths from {@code start} reach without entering {@code avoided}. */
    private static BitSet reach(Body body, int start, int avoided) {
        BitSet reached = new BitSet();
        for (IntArrayList pending = IntArrayList.of(start); !pending.isEmpty(); ) {
            int block = pending.popInt();
            if (block != avoided && !reached.get(block)) {
                reached.set(block);
                IntStream.range(0, body.successorCount(block)).forEach(i -> pending.add(body.successor(block, i)));
            }
        }
        return reached;
    }

    private static boolean dominates(Body body, int ancestor, int block) {
        return !reach(body, Body.ENTRY, ancestor).get(block);
    }

    private static List<Integer> reachable(Body body) {
        return reach(body, Body.ENTRY, Body.NONE).stream().boxed().toList();
    }

    private static List<Integer> successors(Body body, int block) {
        return IntStream.range(0, body.successorCount(block))
                .mapToObj(i -> body.successor(block, i))
                .toList();
    }

    /** A block's dominators, from the entry down. */
    private static List<Integer> chain(Body body, int block) {
        return reachable(body).stream()
                .filter(ancestor -> dominates(body, ancestor, block))
                .sorted(Comparator.comparingInt(
                        ancestor -> reach(body, Body.ENTRY, ancestor).cardinality()))
                .toList();
    }

    @Property(tries = 200, seed = "1")
    void dominatorsAreTheBlocksOnEveryPath(@ForAll long seed) {
        Body body = randomGraph(seed);
        Dominators dominators = body.flow().dominators();
        assertThat(Arrays.stream(dominators.preorder()).sorted().boxed().toList())
                .isEqualTo(reachable(body));
        Map<Integer, List<Integer>> chains = new HashMap<>();
        reachable(body).forEach(block -> chains.put(block, chain(body, block)));
        chains.forEach((block, chain) -> {
            assertThat(dominators.depth(block)).isEqualTo(chain.size() - 1);
            assertThat(dominators.parent(block)).isEqualTo(chain.size() == 1 ? Body.NONE : chain.get(chain.size() - 2));
            chains.forEach((other, otherChain) -> {
                assertThat(dominators.dominates(other, block)).isEqualTo(chain.contains(other));
                assertThat(dominators.common(block, other))
                        .isEqualTo(chain.stream()
                                .filter(otherChain::contains)
                                .toList()
                                .getLast());
            });
        });
    }

    @Property(tries = 300, seed = "2")
    void aGraphIsReducibleIfOnlyBackEdgesCloseItsCycles(@ForAll long seed) {
        Body body = randomGraph(seed);
        Body forward = blocks(body.blockCount());
        for (int block : reachable(body)) {
            successors(body, block).stream()
                    .filter(target -> !dominates(body, target, block))
                    .forEach(target -> forward.addEdge(block, target));
        }
        boolean isCyclic = IntStream.range(0, forward.edgeCount())
                .anyMatch(
                        edge -> reach(forward, forward.target(edge), Body.NONE).get(forward.source(edge)));
        assertThat(body.flow().dominators().isReducible()).isEqualTo(!isCyclic);
    }

    @Test
    void randomGraphsAreOfBothKinds() {
        long reducible = IntStream.range(0, 200)
                .filter(seed -> randomGraph(seed).flow().dominators().isReducible())
                .count();
        assertThat(reducible).isBetween(40L, 160L);
    }

    /** The header and the blocks that reach one of its back edges without passing it; empty if it has none. */
    private static Set<Integer> naturalLoop(Body body, int header) {
        Set<Integer> members = new HashSet<>();
        for (int latch : reachable(body)) {
            if (successors(body, latch).contains(header) && dominates(body, header, latch)) {
                members.add(header);
                reachable(body).stream()
                        .filter(block -> reach(body, block, header).get(latch))
                        .forEach(members::add);
            }
        }
        return members;
    }

    @Property(tries = 300, seed = "3")
    void loopsAreTheNaturalOnes(@ForAll long seed) {
        Body body = randomGraph(seed);
        Loops loops = body.flow().loops();
        Map<Integer, Set<Integer>> members = new HashMap<>();
        reachable(body).forEach(header -> members.put(header, naturalLoop(body, header)));
        for (int block : reachable(body)) {
            List<Integer> around = members.keySet().stream()
                    .filter(header -> members.get(header).contains(block))
                    .sorted(Comparator.comparingInt(
                            header -> members.get(header).size()))
                    .toList();
            assertThat(loops.isHeader(block)).isEqualTo(around.contains(block));
            assertThat(loops.depth(block)).isEqualTo(around.size());
            assertThat(loops.innermost(block)).isEqualTo(around.isEmpty() ? Body.NONE : around.getFirst());
            if (loops.isHeader(block)) {
                assertThat(loops.parent(block)).isEqualTo(around.size() == 1 ? Body.NONE : around.get(1));
                assertThat(reachable(body).stream().filter(other -> loops.contains(block, other)))
                        .containsExactlyInAnyOrderElementsOf(members.get(block));
            }
        }
    }

    @Test
    void aLongChainWithExitsToOneBlock() {
        Body body = blocks(HUGE + 1);
        for (int block = 0; block < HUGE; block++) {
            body.addEdge(block, block + 1);
            body.addEdge(block, HUGE);
        }
        Dominators dominators = body.flow().dominators();
        assertThat(dominators.depth(HUGE - 1)).isEqualTo(HUGE - 1);
        assertThat(dominators.parent(HUGE)).isEqualTo(Body.ENTRY);
        assertThat(dominators.common(HUGE - 1, HUGE / 3)).isEqualTo(HUGE / 3);
        assertThat(body.flow().loops().depth(HUGE - 1)).isZero();
    }

    @Test
    void aDeepNestOfLoops() {
        Body body = blocks(HUGE + 1);
        for (int block = 0; block < HUGE; block++) {
            body.addEdge(block, block + 1);
        }
        for (int header = 1; header <= HUGE / 2; header++) {
            body.addEdge(HUGE + 1 - header, header);
        }
        Loops loops = body.flow().loops();
        assertThat(body.flow().dominators().isReducible()).isTrue();
        assertThat(loops.depth(HUGE / 2)).isEqualTo(HUGE / 2);
        assertThat(loops.innermost(HUGE - 9)).isEqualTo(10);
        assertThat(loops.contains(1, HUGE / 2)).isTrue();
        assertThat(loops.contains(2, HUGE)).isFalse();
    }
}
