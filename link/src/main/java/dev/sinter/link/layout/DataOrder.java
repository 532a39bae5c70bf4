package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Orders data objects so that the addresses which code holds most often are the shortest.
 *
 * <p>An address grows by a byte at each of a few limits. A constant is signed, so it does at 2^13, 2^20 and so on, and
 * an offset at 2^14, 2^21 and so on. The room below each limit is a knapsack, filled greedily by the references that the
 * limit concerns for each byte of an object. Within that room, objects of zeros lie together, where they need no segment.
 */
final class DataOrder {
    private static final Set<String> MOVABLE_SECTIONS = Set.of(".rodata", ".data", ".bss");

    private static final int FIRST_SIGNED_BITS = 6;
    private static final int BITS_PER_BYTE = 7;

    private final List<DataObject> objects;
    private final int[] constants;
    private final int[] offsets;
    private final List<OutputSection> sections = new ArrayList<>();

    /** A string that lies in another counts towards its host. */
    private DataOrder(Program program, int[] hosts) {
        this.objects = program.dataObjects();
        this.constants = new int[objects.size()];
        this.offsets = new int[objects.size()];
        for (Relocations relocations : program.relocations()) {
            for (int i = 0; i < relocations.count(); i++) {
                RelocationType type = relocations.type(i);
                if (type.value() == RelocationType.Value.DATA_ADDRESS
                        && !type.encoding().isFixed()
                        && program.dataSymbols().get(relocations.target(i)) instanceof DataSymbol.InObject place) {
                    (type.encoding().isUnsigned() ? offsets : constants)[hosts[place.object()]]++;
                }
            }
        }
    }

    /** Whether nothing depends on an object's section or neighbours. */
    static boolean isMovable(DataObject object) {
        return !object.has(DataObject.RETAINED | DataObject.THREAD_LOCAL)
                && MOVABLE_SECTIONS.contains(object.section());
    }

    /** The sections for these objects, from an address on. Only the last may be a large one of zeros. */
    static List<OutputSection> arrange(Program program, IntArrayList members, int[] hosts, long start) {
        DataOrder order = new DataOrder(program, hosts);
        IntArrayList rest = new IntArrayList();
        for (int object : members.toIntArray()) {
            if (hosts[object] == object) {
                rest.add(object);
            }
        }
        order.fillRooms(rest, start);
        order.addGuests(members, hosts);
        return order.sections;
    }

    private void fillRooms(IntArrayList rest, long start) {
        long next = start;
        for (int bits = FIRST_SIGNED_BITS;
                next + sizeOf(rest) > 1L << bits;
                bits += isSigned(bits) ? 1 : BITS_PER_BYTE - 1) {
            IntArrayList chosen = takeBusiest(rest, isSigned(bits) ? constants : offsets, (1L << bits) - next);
            next = addSection(chosen, false, addSection(chosen, true, next));
        }
        addSection(rest, true, addSection(rest, false, next));
    }

    private static boolean isSigned(int bits) {
        return bits % BITS_PER_BYTE != 0;
    }

    private long sizeOf(IntArrayList members) {
        long size = 0;
        for (int object : members.toIntArray()) {
            size += sizeOf(object);
        }
        return size;
    }

    private long sizeOf(int object) {
        return objects.get(object).bytes().length();
    }

    /** Removes from the list, and returns, the objects that save the most in this much room. */
    private IntArrayList takeBusiest(IntArrayList rest, int[] uses, long room) {
        IntArrayList chosen = new IntArrayList();
        if (room <= 0) {
            return chosen;
        }
        int[] members = rest.toIntArray();
        int[] byDensity = members.clone();
        IntArrays.mergeSort(
                byDensity,
                (one, other) -> Long.compare(uses[other] * (sizeOf(one) + 1), uses[one] * (sizeOf(other) + 1)));
        BitSet taken = new BitSet();
        long left = room;
        for (int object : byDensity) {
            if (uses[object] > 0 && sizeOf(object) <= left) {
                taken.set(object);
                left -= sizeOf(object);
            }
        }
        rest.clear();
        for (int object : members) {
            (taken.get(object) ? chosen : rest).add(object);
        }
        return chosen;
    }

    /** Adds a section for those of the objects that are all zeros, or for the others, and returns where it ends. */
    private long addSection(IntArrayList members, boolean ofZeros, long start) {
        IntArrayList matching = new IntArrayList();
        for (int object : members.toIntArray()) {
            if (isAllZeros(objects.get(object)) == ofZeros) {
                matching.add(object);
            }
        }
        if (matching.isEmpty()) {
            return start;
        }
        OutputSection section = new OutputSection(ofZeros ? ".bss" : ".data");
        long end = Packing.fill(section, objects, matching, start);
        section.isZeroed = ofZeros;
        sections.add(section);
        return end;
    }

    private static boolean isAllZeros(DataObject object) {
        Slice slice = object.bytes();
        byte[] bytes = slice.source().bytes();
        int at = object.has(DataObject.ZEROED) ? slice.end() : slice.start();
        while (at < slice.end() && bytes[at] == 0) {
            at++;
        }
        return at == slice.end() && object.relocations().count() == 0;
    }

    private void addGuests(IntArrayList members, int[] hosts) {
        OutputSection[] homes = new OutputSection[objects.size()];
        for (OutputSection section : sections) {
            for (int object : section.objects()) {
                homes[object] = section;
            }
        }
        for (int object : members.toIntArray()) {
            if (hosts[object] != object) {
                homes[hosts[object]].objects.add(object);
            }
        }
    }
}
