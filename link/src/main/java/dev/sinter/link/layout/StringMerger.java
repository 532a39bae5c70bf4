package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Finds the string literals that are the end of another, and so need no bytes of their own. Sorted by their reversed
 * bytes, all the strings that end with a given one stand right after it.
 */
final class StringMerger implements Comparator<Integer> {
    private final List<DataObject> objects;

    private StringMerger(List<DataObject> objects) {
        this.objects = objects;
    }

    /**
     * Sets the host of each of these objects that another of them ends with; a host has no host itself. It also moves
     * the strings up to the first of them, where they cause no padding between aligned objects.
     */
    static void merge(List<DataObject> objects, IntArrayList members, int[] hosts) {
        List<Integer> strings = new ArrayList<>();
        IntArrayList following = new IntArrayList();
        int placed = 0;
        for (int member : members.toIntArray()) {
            if (isMergeable(objects.get(member))) {
                strings.add(member);
                members.set(placed++, member);
            } else if (strings.isEmpty()) {
                placed++;
            } else {
                following.add(member);
            }
        }
        members.setElements(placed, following.elements(), 0, following.size());
        strings.sort(new StringMerger(objects));
        for (int i = strings.size() - 2; i >= 0; i--) {
            Slice string = objects.get(strings.get(i)).bytes();
            int next = strings.get(i + 1);
            if (commonTail(string, objects.get(next).bytes()) == string.length()) {
                hosts[strings.get(i)] = hosts[next];
            }
        }
    }

    /** A wider string has an alignment, which the end of another might not. */
    private static boolean isMergeable(DataObject object) {
        return object.has(DataObject.STRING)
                && !object.has(DataObject.RETAINED)
                && object.alignment() == 0
                && object.relocations().count() == 0;
    }

    @Override
    public int compare(Integer one, Integer other) {
        Slice left = objects.get(one).bytes();
        Slice right = objects.get(other).bytes();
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
        int limit = Math.min(left.length(), right.length());
        int common = 0;
        while (common < limit && leftBytes[left.end() - common - 1] == rightBytes[right.end() - common - 1]) {
            common++;
        }
        return common;
    }
}
