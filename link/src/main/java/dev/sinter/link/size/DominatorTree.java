package dev.sinter.link.size;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The dominators of any directed graph, by the simple algorithm of Lengauer and Tarjan (1979), without recursion. */
final class DominatorTree {
    private static final int NONE = -1;

    /** The nodes that the root reaches, in depth-first preorder; so each follows its dominators. */
    final IntArrayList order = new IntArrayList();

    /** By node, its place in {@link #order}. All the other arrays go by these numbers, and hold them. */
    private final int[] numbers;

    private final int[] parents;
    private final int[] semidominators;
    private final int[] dominators;

    /** The forest of the nodes done so far, and for each the least semidominator's owner on the way to its ancestor. */
    private final int[] ancestors;

    private final int[] least;
    private final List<IntArrayList> predecessors = new ArrayList<>();
    private final IntArrayList path = new IntArrayList();

    DominatorTree(List<IntArrayList> successors, int root) {
        numbers = filled(successors.size());
        parents = filled(numbers.length);
        ancestors = filled(numbers.length);
        dominators = filled(numbers.length);
        semidominators = IntStream.range(0, numbers.length).toArray();
        least = semidominators.clone();
        search(successors, root);
        findDominators();
    }

    private static int[] filled(int length) {
        int[] array = new int[length];
        Arrays.fill(array, NONE);
        return array;
    }

    /** The immediate dominator of a node that the root reaches, other than the root. */
    int dominator(int node) {
        return order.getInt(dominators[numbers[node]]);
    }

    private void search(List<IntArrayList> successors, int root) {
        IntArrayList edges = IntArrayList.of(NONE, root);
        while (!edges.isEmpty()) {
            int node = edges.popInt();
            int from = edges.popInt();
            if (numbers[node] == NONE) {
                numbers[node] = order.size();
                parents[order.size()] = from;
                order.add(node);
                predecessors.add(new IntArrayList());
                for (int successor : successors.get(node).toIntArray()) {
                    edges.add(numbers[node]);
                    edges.add(successor);
                }
            }
            predecessors.get(numbers[node]).add(from);
        }
    }

    private void findDominators() {
        // Lists of the nodes that have one semidominator.
        int[] firstWaiting = filled(order.size());
        int[] nextWaiting = filled(order.size());
        for (int node = order.size() - 1; node > 0; node--) {
            for (int predecessor : predecessors.get(node).toIntArray()) {
                semidominators[node] = Math.min(semidominators[node], semidominators[leastAbove(predecessor)]);
            }
            nextWaiting[node] = firstWaiting[semidominators[node]];
            firstWaiting[semidominators[node]] = node;
            int parent = parents[node];
            ancestors[node] = parent;
            for (int waiting = firstWaiting[parent]; waiting != NONE; waiting = nextWaiting[waiting]) {
                int rival = leastAbove(waiting);
                dominators[waiting] = semidominators[rival] < semidominators[waiting] ? rival : parent;
            }
            firstWaiting[parent] = NONE;
        }
        for (int node = 1; node < order.size(); node++) {
            if (dominators[node] != semidominators[node]) {
                dominators[node] = dominators[dominators[node]];
            }
        }
    }

    /** Compresses the path on its way. */
    private int leastAbove(int node) {
        for (int on = node; ancestors[on] != NONE && ancestors[ancestors[on]] != NONE; on = ancestors[on]) {
            path.add(on);
        }
        while (!path.isEmpty()) {
            int on = path.popInt();
            if (semidominators[least[ancestors[on]]] < semidominators[least[on]]) {
                least[on] = least[ancestors[on]];
            }
            ancestors[on] = ancestors[ancestors[on]];
        }
        return least[node];
    }
}
