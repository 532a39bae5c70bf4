package dev.sinter.link.size;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DominatorTreeTest {
    @Test
    void aNodeDominatesWhatCannotBeReachedWithoutIt() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 300; round++) {
            int count = random.nextInt(2, 30);
            List<IntArrayList> successors = Stream.generate(() -> new IntArrayList(
                            random.ints(random.nextInt(4), 0, count).toArray()))
                    .limit(count)
                    .toList();
            DominatorTree tree = new DominatorTree(successors, 0);
            assertThat(tree.order.toIntArray())
                    .containsExactlyInAnyOrder(
                            reachedWithout(successors, -1).stream().toArray());
            for (int removed = 1; removed < count; removed++) {
                BitSet reached = reachedWithout(successors, removed);
                for (int node : tree.order.toIntArray()) {
                    assertThat(isAbove(tree, removed, node))
                            .as("%d dominates %d in %s", removed, node, successors)
                            .isEqualTo(!reached.get(node));
                }
            }
        }
    }

    @Test
    void aLongCycleNeedsNoDeepRecursion() {
        int count = 200_000;
        List<IntArrayList> successors = IntStream.range(0, count)
                .mapToObj(node -> IntArrayList.of((node + 1) % count, 1))
                .toList();
        assertThat(new DominatorTree(successors, 0).dominator(count - 1)).isEqualTo(count - 2);
    }

    private static boolean isAbove(DominatorTree tree, int ancestor, int node) {
        return node == ancestor || (node != 0 && isAbove(tree, ancestor, tree.dominator(node)));
    }

    private static BitSet reachedWithout(List<IntArrayList> successors, int removed) {
        BitSet reached = new BitSet();
        for (IntArrayList pending = IntArrayList.of(0); !pending.isEmpty(); ) {
            int node = pending.popInt();
            if (node != removed && !reached.get(node)) {
                reached.set(node);
                pending.addAll(successors.get(node));
            }
        }
        return reached;
    }
}
