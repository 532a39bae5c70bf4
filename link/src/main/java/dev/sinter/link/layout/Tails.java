package dev.sinter.link.layout;

import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.List;

/**
 * Finds the strings that are the end of another, and so need no bytes of their own. Sorted by their reversed bytes, all
 * the strings that end with a given one stand right after it.
 */
public final class Tails implements IntComparator {
    private final List<Slice> strings;

    private Tails(List<Slice> strings) {
        this.strings = strings;
    }

    /** For each string, the position of its host: one that ends with it and is its own host. */
    public static int[] hosts(List<Slice> strings) {
        int[] order = new int[strings.size()];
        for (int i = 0; i < order.length; i++) {
            order[i] = i;
        }
        int[] hosts = order.clone();
        IntArrays.mergeSort(order, new Tails(strings));
        for (int i = order.length - 2; i >= 0; i--) {
            Slice string = strings.get(order[i]);
            if (commonTail(string, strings.get(order[i + 1])) == string.length()) {
                hosts[order[i]] = hosts[order[i + 1]];
            }
        }
        return hosts;
    }

    @Override
    public int compare(int one, int other) {
        Slice left = strings.get(one);
        Slice right = strings.get(other);
        int common = commonTail(left, right);
        if (common == left.length() || common == right.length()) {
            return Integer.compare(left.length(), right.length());
        }
        return Byte.compare(
                left.source().bytes()[left.end() - common - 1], right.source().bytes()[right.end() - common - 1]);
    }

    private static int commonTail(Slice left, Slice right) {
        byte[] leftBytes = left.source().bytes();
        byte[] rightBytes = right.source().bytes();
        int leftLast = left.end() - 1;
        int rightLast = right.end() - 1;
        int limit = Math.min(left.length(), right.length());
        int common = 0;
        while (common < limit && leftBytes[leftLast - common] == rightBytes[rightLast - common]) {
            common++;
        }
        return common;
    }
}
