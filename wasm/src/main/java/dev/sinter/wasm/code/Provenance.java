package dev.sinter.wasm.code;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * Where each stretch of a function's code came from. A stretch starts with an instruction.
 *
 * <p>A <em>location</em> packs two things: the inlined call that code belongs to, as an index into {@code calls} or as
 * {@link #OWN_CODE}; and its <em>position</em>, which is a place in the program's {@code SourceTable}, or {@link
 * #NO_POSITION}. For machine passes it is an offset in the input instead. Nothing that is decided about WebAssembly code
 * may depend on a location.
 *
 * @param offsets where the stretches start, ascending, from the start of the code
 * @param locations that of each stretch
 */
public record Provenance(List<Call> calls, int[] offsets, long[] locations) {
    public static final Provenance NONE = new Provenance(List.of(), new int[0], new long[0]);

    /** In place of an inlined call: what the function itself does. */
    public static final int OWN_CODE = -1;

    /** In place of an inlined call: the caller of a tail call, which has taken the place of the function's own frame. */
    public static final int NO_FRAME = -2;

    public static final int NO_POSITION = -1;

    /** The location of code about which nothing is known. */
    public static final long UNKNOWN = location(OWN_CODE, NO_POSITION);

    /** A call that was inlined, and the location from which it was made, which is in no later call. */
    public record Call(String callee, long caller) {}

    /** Gathers stretches from first to last. */
    public static final class Builder {
        private final IntArrayList offsets = new IntArrayList(0);
        private final LongArrayList locations = new LongArrayList(0);

        /** Says that the code from this offset on has a location. */
        public void add(int offset, long location) {
            if (!offsets.isEmpty() && offsets.topInt() == offset) {
                offsets.popInt();
                locations.popLong();
            }
            if (offsets.isEmpty() || locations.topLong() != location) {
                offsets.add(offset);
                locations.add(location);
            }
        }

        /** The calls that no stretch lies in are left out, or each round of inlining would multiply them. */
        public Provenance build(List<Call> calls) {
            if (offsets.isEmpty() || (offsets.size() == 1 && locations.topLong() == UNKNOWN)) {
                return NONE;
            }
            long[] all = locations.toLongArray();
            BitSet used = used(calls, all);
            int[] numbers = new int[calls.size()];
            List<Call> kept = new ArrayList<>();
            for (int call = used.nextSetBit(0); call >= 0; call = used.nextSetBit(call + 1)) {
                numbers[call] = kept.size();
                kept.add(new Call(calls.get(call).callee, renumber(calls.get(call).caller, numbers)));
            }
            for (int stretch = 0; stretch < all.length; stretch++) {
                all[stretch] = renumber(all[stretch], numbers);
            }
            return new Provenance(List.copyOf(kept), offsets.toIntArray(), all);
        }

        private static BitSet used(List<Call> calls, long[] locations) {
            BitSet used = new BitSet(calls.size());
            for (long location : locations) {
                for (int call = call(location); call >= 0 && !used.get(call); call = call(calls.get(call).caller)) {
                    used.set(call);
                }
            }
            return used;
        }

        private static long renumber(long location, int[] numbers) {
            return call(location) < 0 ? location : location(numbers[call(location)], position(location));
        }
    }

    public static long location(int call, int position) {
        return (long) position << Integer.SIZE | Integer.toUnsignedLong(call);
    }

    public static int call(long location) {
        return (int) location;
    }

    public static int position(long location) {
        return (int) (location >> Integer.SIZE);
    }

    /** The location of an instruction that stands for two: what they have in common. */
    public static long common(long one, long other) {
        return one == other ? one : call(one) == call(other) ? location(call(one), NO_POSITION) : UNKNOWN;
    }

    /** The location of the code at an offset. */
    public long at(int offset) {
        int found = Arrays.binarySearch(offsets, offset);
        return found == -1 ? UNKNOWN : locations[found >= 0 ? found : -found - 2];
    }

    /** The same locations, for code whose stretches have moved. */
    public Provenance withOffsets(int[] moved) {
        return moved.length == 0 ? this : new Provenance(calls, moved, locations);
    }

    /** Visits the function and position of each frame at a location, from the innermost. */
    public void walk(long location, String ownName, ObjIntConsumer<String> visitor) {
        walk(calls, location, ownName, visitor);
    }

    /** The same, for code that has these inlined calls. */
    public static void walk(List<Call> calls, long location, String ownName, ObjIntConsumer<String> visitor) {
        long place = location;
        for (; call(place) >= 0; place = calls.get(call(place)).caller()) {
            visitor.accept(calls.get(call(place)).callee(), position(place));
        }
        if (call(place) == OWN_CODE) {
            visitor.accept(ownName, position(place));
        }
    }

    /** Gives each instruction of a body that is still a part of its input file the offset that it has there. */
    public static Provenance ofInput(Code body) {
        IntArrayList offsets = new IntArrayList();
        LongArrayList locations = new LongArrayList();
        InstructionReader in = new InstructionReader(body);
        in.readLocals(IntArrays.EMPTY_ARRAY);
        while (in.hasMore()) {
            in.next();
            offsets.add(in.offset() - body.bytes().start());
            locations.add(location(OWN_CODE, in.offset()));
        }
        return new Provenance(List.of(), offsets.toIntArray(), locations.toLongArray());
    }
}
