package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;

/** Lets the string literals of a section share their bytes. */
final class StringMerger {
    private StringMerger() {}

    /**
     * Sets the host of each of these objects that another of them ends with; a host has no host itself. It also moves
     * the strings up to the first of them, where they cause no padding between aligned objects.
     */
    static void merge(List<DataObject> objects, IntArrayList members, int[] hosts) {
        List<Slice> strings = new ArrayList<>();
        IntArrayList following = new IntArrayList();
        int placed = 0;
        for (int member : members.toIntArray()) {
            if (isMergeable(objects.get(member))) {
                strings.add(objects.get(member).bytes());
                members.set(placed++, member);
            } else if (strings.isEmpty()) {
                placed++;
            } else {
                following.add(member);
            }
        }
        members.setElements(placed, following.elements(), 0, following.size());
        int first = placed - strings.size();
        int[] tailHosts = Tails.hosts(strings);
        for (int i = 0; i < tailHosts.length; i++) {
            hosts[members.getInt(first + i)] = members.getInt(first + tailHosts[i]);
        }
    }

    /** A wider string has an alignment, which the end of another might not. */
    private static boolean isMergeable(DataObject object) {
        return object.has(DataObject.STRING)
                && !object.has(DataObject.RETAINED)
                && object.alignment() == 0
                && object.relocations().count() == 0;
    }
}
