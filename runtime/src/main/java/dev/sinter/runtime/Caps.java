package dev.sinter.runtime;

import dev.sinter.runtime.store.Quota;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a {@link Store} may use. Immutable. */
public final class Caps {
    /** No cap on memories, tables or time, and a stack of 8 MiB. */
    public static final Caps DEFAULT = new Caps(Long.MAX_VALUE, Long.MAX_VALUE, 8 << 20, null);

    private static final long MAX_STACK_BYTES = 1L << 40;

    private final long memoryBytes;
    private final long tableBytes;
    private final long stackBytes;
    private final @Nullable Duration time;

    private Caps(long memoryBytes, long tableBytes, long stackBytes, @Nullable Duration time) {
        this.memoryBytes = memoryBytes;
        this.tableBytes = tableBytes;
        this.stackBytes = stackBytes;
        this.time = time;
    }

    /**
     * Caps the bytes of all the memories that the store makes, together. Past it {@code memory.grow} gives -1, and
     * making a memory throws {@link LimitException}.
     */
    public Caps withMemoryBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a negative memory cap: " + bytes);
        }
        return new Caps(bytes, tableBytes, stackBytes, time);
    }

    /**
     * Caps the bytes that the store reserves for tables, and for the globals and functions of its instances, in pages of
     * 4,096. A table that can grow counts in full from the start: 8 bytes for each element up to its maximum, or up to
     * ten million. Past the cap, making an instance, table or global throws {@link LimitException}. The
     * exceptions that code holds count too, at a few hundred bytes each; a call that piles up too many throws the same.
     */
    public Caps withTableBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a negative table cap: " + bytes);
        }
        return new Caps(memoryBytes, bytes, stackBytes, time);
    }

    /** Sets the size of the stack for compiled code. Only the part that is used takes up memory. */
    public Caps withStackBytes(long bytes) {
        if (bytes <= 0 || bytes > MAX_STACK_BYTES) {
            throw new IllegalArgumentException("a stack has from 1 to " + MAX_STACK_BYTES + " bytes, not " + bytes);
        }
        return new Caps(memoryBytes, tableBytes, bytes, time);
    }

    /**
     * Caps the elapsed time of each call from Java, with all the calls within it, and of each start function. Past it
     * the code traps with {@link TrapException.Kind#OUT_OF_TIME}, in a wait too. A host function is left to return
     * first. Modules must be compiled as {@linkplain CompileOptions#withInterruptible interruptible}.
     */
    public Caps withTime(Duration time) {
        if (!time.isPositive()) {
            throw new IllegalArgumentException("a time cap must be positive, not " + time);
        }
        return new Caps(memoryBytes, tableBytes, stackBytes, time);
    }

    Quota quota() {
        return new Quota(memoryBytes, tableBytes, stackBytes, time);
    }
}
