package dev.sinter.runtime.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;

/** The process's memory, by address. The caller answers for its being mapped. */
@SuppressWarnings("restricted")
public final class Raw {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private Raw() {}

    public static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    public static long getLong(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    public static void putLong(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    public static void put(long address, byte[] bytes) {
        MemorySegment.copy(bytes, 0, ALL, JAVA_BYTE, address, bytes.length);
    }

    public static byte[] get(long address, int bytes) {
        return ALL.asSlice(address, bytes).toArray(JAVA_BYTE);
    }

    public static void copy(long source, long target, long bytes) {
        MemorySegment.copy(ALL, source, ALL, target, bytes);
    }

    /** Takes an address, and gives the {@code int}, {@code long}, {@code float} or {@code double} at an offset. */
    public static MethodHandle reader(Class<?> type, long offset) {
        ValueLayout layout = type == int.class
                ? JAVA_INT_UNALIGNED
                : type == long.class
                        ? JAVA_LONG_UNALIGNED
                        : type == float.class ? ValueLayout.JAVA_FLOAT_UNALIGNED : ValueLayout.JAVA_DOUBLE_UNALIGNED;
        return layout.varHandle().toMethodHandle(VarHandle.AccessMode.GET).bindTo(ALL.asSlice(offset));
    }

    /** A segment that refuses access once the arena is closed. */
    public static MemorySegment view(long address, long bytes, Arena arena) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, null);
    }
}
