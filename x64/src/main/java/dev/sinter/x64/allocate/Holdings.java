package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * For {@link AllocationChecker}: the <em>names</em>, which are registers of the input, whose values each register and
 * each 8 bytes of the frame are known to hold. The arrays of names are shared, and never changed.
 */
final class Holdings {
    private static final int[] NOTHING = {};

    private final MachineFunction input;
    private final int[][] places;

    private Holdings(MachineFunction input, int[][] places) {
        this.input = input;
        this.places = places;
    }

    static Holdings atEntry(MachineFunction input, int frameBytes) {
        int[][] places = new int[cell(frameBytes)][];
        Arrays.setAll(places, place -> Registers.isPhysical(place) ? new int[] {place} : NOTHING);
        return new Holdings(input, places);
    }

    private static int cell(int offset) {
        return Registers.FIRST_VIRTUAL + offset / Long.BYTES;
    }

    Holdings copy() {
        return new Holdings(input, places.clone());
    }

    int[] inRegister(int register) {
        return places[register];
    }

    void setRegister(int register, int[] names) {
        places[register] = names;
    }

    boolean registerHolds(int register, int name) {
        return contains(places[register], name);
    }

    boolean slotHolds(int offset, int bytes, int name) {
        return contains(places[cell(offset)], name) && bytes <= width(name);
    }

    /** A move that is narrower than a value loses it. */
    int[] load(int offset, int bytes) {
        return filter(places[cell(offset)], name -> width(name) <= bytes);
    }

    void store(int offset, int bytes, int[] names) {
        int cell = cell(offset);
        places[cell] = filter(names, name -> width(name) <= bytes);
        if (offset > 0) {
            places[cell - 1] = load(offset - Long.BYTES, Long.BYTES);
        }
        if (bytes > Long.BYTES) {
            places[cell + 1] = NOTHING;
        }
    }

    private int width(int name) {
        return Registers.isVirtual(name) ? input.registerClass(name).bytes() : Long.BYTES;
    }

    void forget(int name) {
        for (int place = 0; place < places.length; place++) {
            if (contains(places[place], name)) {
                places[place] = filter(places[place], held -> held != name);
            }
        }
    }

    /** Makes each target a name for the value of its source, all at once. */
    void rename(int[] targets, int[] sources) {
        IntArrayList names = new IntArrayList();
        for (int place = 0; place < places.length; place++) {
            names.clear();
            for (int name : places[place]) {
                if (!contains(targets, name)) {
                    names.add(name);
                }
                for (int i = 0; i < sources.length; i++) {
                    if (sources[i] == name) {
                        names.add(targets[i]);
                    }
                }
            }
            if (!Arrays.equals(names.elements(), 0, names.size(), places[place], 0, places[place].length)) {
                places[place] = names.toIntArray();
            }
        }
    }

    /** Keeps only what the other knows too, and returns whether anything was lost. */
    boolean retainCommon(Holdings other) {
        boolean isChanged = false;
        for (int place = 0; place < places.length; place++) {
            int[] theirs = other.places[place];
            int before = places[place].length;
            if (!Arrays.equals(theirs, places[place])) {
                places[place] = filter(places[place], name -> contains(theirs, name));
                isChanged |= places[place].length < before;
            }
        }
        return isChanged;
    }

    private static int[] filter(int[] names, IntPredicate keep) {
        IntArrayList kept = new IntArrayList(names);
        return kept.removeIf(keep.negate()) ? kept.toIntArray() : names;
    }

    private static boolean contains(int[] names, int name) {
        for (int held : names) {
            if (held == name) {
                return true;
            }
        }
        return false;
    }
}
