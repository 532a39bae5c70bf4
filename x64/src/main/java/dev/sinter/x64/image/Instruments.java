package dev.sinter.x64.image;

import dev.sinter.x64.abi.InstrumentRecord;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What probes and machine passes have added to an image.
 *
 * @param counters in their order in the {@link InstrumentRecord}
 * @param functions those that have sleds. An event's subject is an index here.
 * @param sleds in the order of their offsets
 */
public record Instruments(List<Callee> callees, List<Counters> counters, List<Probed> functions, List<Sled> sleds) {
    /**
     * A function of the host that inserted code calls.
     *
     * @param parameters value types of numbers
     * @param method null if it is the C function of that name
     */
    public record Callee(
            String name, int[] parameters, @Nullable MethodHandle method) {}

    /** An array of counters, of eight bytes each. */
    public record Counters(String name, int length) {}

    /** A function with sleds. It raises no events if all of them are those of machine passes. */
    public record Probed(String name, boolean isImport, boolean raisesEvents) {}

    /** An instruction that is either {@link #OFF} or a jump to the detour, which jumps back. */
    public record Sled(int offset, int detour, int function) {
        public static final int BYTES = 5;

        /** The bytes of a no-operation, from the lowest. */
        public static final long OFF = 0x0000441f0fL;

        public static final int JUMP = 0xe9;

        public long bytes(boolean isOn) {
            return isOn ? JUMP | Integer.toUnsignedLong(detour - offset - BYTES) << Byte.SIZE : OFF;
        }
    }

    /**
     * A sled of the function that has a call at this offset, or null. A function with probes has one before all its calls,
     * and every detour comes after them.
     */
    public @Nullable Sled sledBefore(int offset) {
        int found = Collections.binarySearch(sleds, new Sled(offset, 0, 0), Comparator.comparingInt(Sled::offset));
        int index = found >= 0 ? found : -found - 2;
        return index >= 0 && offset < sleds.get(index).detour ? sleds.get(index) : null;
    }

    /** For each function, the index of its first sled and that after its last. */
    public int[][] sledRanges() {
        int[][] ranges = new int[functions.size()][2];
        for (int sled = 0; sled < sleds.size(); sled++) {
            int[] range = ranges[sleds.get(sled).function];
            range[0] = range[1] == 0 ? sled : range[0];
            range[1] = sled + 1;
        }
        return ranges;
    }

    /** The size of the {@link InstrumentRecord}. */
    public int recordBytes() {
        int bytes = InstrumentRecord.COUNTERS;
        for (Counters array : counters) {
            bytes += Long.BYTES * array.length;
        }
        return bytes;
    }
}
