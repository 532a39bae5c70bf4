package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/** The data objects that share a section name, which lie together in memory. */
public final class OutputSection implements Comparable<OutputSection> {
    private static final List<String> ORDER = List.of(".tdata", ".rodata", ".data");

    private final String name;

    final IntArrayList objects = new IntArrayList();
    int alignment;
    boolean isZeroed = true;
    boolean isThreadLocal;
    long start;
    long end;

    OutputSection(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The indices of its data objects. */
    public int[] objects() {
        return objects.toIntArray();
    }

    /** Its binary logarithm. */
    public int alignment() {
        return alignment;
    }

    public boolean isThreadLocal() {
        return isThreadLocal;
    }

    public long start() {
        return start;
    }

    public long size() {
        return end - start;
    }

    void add(int index, DataObject object) {
        objects.add(index);
        alignment = Math.max(alignment, object.alignment());
        isZeroed &= object.has(DataObject.ZEROED);
        isThreadLocal |= object.has(DataObject.THREAD_LOCAL);
    }

    /** The order in memory: thread-local data, constants, variables, the program's own sections, then zeros. */
    @Override
    public int compareTo(OutputSection other) {
        return Integer.compare(rank(), other.rank());
    }

    private int rank() {
        int rank = 0;
        while (rank < ORDER.size() && !name.startsWith(ORDER.get(rank))) {
            rank++;
        }
        return isZeroed ? ORDER.size() + 1 : rank;
    }
}
