package dev.sinter.x64.allocate;

/** Disjoint sets of small numbers. */
final class UnionFind {
    private final int[] parents;

    UnionFind(int count) {
        parents = new int[count];
        reset(count);
    }

    /** Puts each of the first numbers in a set of its own. */
    void reset(int count) {
        for (int i = 0; i < count; i++) {
            parents[i] = i;
        }
    }

    int find(int member) {
        int at = member;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }

    /** Joins two sets under the first one's representative. */
    void join(int one, int other) {
        parents[find(other)] = find(one);
    }
}
