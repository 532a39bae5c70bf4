package dev.sinter.runtime.store;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.StoreRecord;
import dev.sinter.x64.abi.TableRecord;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;

/**
 * The exceptions of one store to which code may have a reference. An {@code exnref} is a serial number. From time to
 * time, those are forgotten whose numbers stand nowhere that code could read them from. The stack is searched without
 * knowing its types; a number that only looks like a reference keeps one exception for a while, and does no other harm.
 */
public final class ExceptionHeap {
    /** Unlike any address or small number. */
    private static final long FIRST_REFERENCE = 0x5e17_0000_0000_0001L;

    /** About what an exception takes of the Java heap, and each value of its payload. */
    private static final int EXCEPTION_BYTES = 256;

    private static final int VALUE_BYTES = 32;
    private static final long LEAST_ALLOWANCE = 1024 * EXCEPTION_BYTES;

    private final long record;
    private final Budget budget;
    private final LongSet globals = new LongOpenHashSet(0);
    private final LongSet tables = new LongOpenHashSet(0);
    private Long2ObjectMap<ThrownException> exceptions = new Long2ObjectOpenHashMap<>(0);
    private long nextReference = FIRST_REFERENCE;

    /** The bytes that may be added before the next collection. It follows the work of the last, to bound their cost. */
    private long allowance = LEAST_ALLOWANCE;

    private long charged;

    /** The store's stack ends where its record starts. */
    ExceptionHeap(long record, Budget budget) {
        this.record = record;
        this.budget = budget;
    }

    /** Takes the address of a global's value, or of a table's record, that holds references. */
    public void addRoot(long address, boolean isTable) {
        (isTable ? tables : globals).add(address);
    }

    /**
     * Returns a new reference, which the caller must store before it asks for another.
     *
     * @throws LimitException if the exceptions that code holds pass the store's cap
     */
    public long add(ThrownException exception) {
        allowance -= bytesOf(exception);
        if (allowance < 0) {
            collect();
        }
        exceptions.put(nextReference, exception);
        return nextReference++;
    }

    public ThrownException get(long reference) {
        return Objects.requireNonNull(exceptions.get(reference));
    }

    void clear() {
        exceptions.clear();
    }

    private static long bytesOf(ThrownException exception) {
        return EXCEPTION_BYTES + (long) VALUE_BYTES * exception.payload().size();
    }

    private void collect() {
        Long2ObjectMap<ThrownException> kept = new Long2ObjectOpenHashMap<>();
        long searched = keep(Raw.getLong(record + StoreRecord.STACK_POINTER), record + StoreRecord.BYTES, kept);
        for (long global : globals) {
            searched += keep(global, global + Long.BYTES, kept);
        }
        for (long table : tables) {
            long base = Raw.getLong(table + TableRecord.BASE);
            searched += keep(base, base + Long.BYTES * Raw.getLong(table + TableRecord.LENGTH), kept);
        }
        exceptions = kept;
        long live = liveBytes();
        charge(live);
        allowance = LEAST_ALLOWANCE + live + searched;
    }

    /** Returns how many bytes it has searched. */
    private long keep(long start, long end, Long2ObjectMap<ThrownException> kept) {
        for (long address = start; address < end; address += Long.BYTES) {
            long word = Raw.getLong(address);
            if (word >= FIRST_REFERENCE && exceptions.containsKey(word)) {
                kept.put(word, exceptions.get(word));
            }
        }
        return end - start;
    }

    /** A payload holds other exceptions as objects, and those count too. */
    private long liveBytes() {
        Set<ThrownException> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<ThrownException> pending = new ArrayDeque<>(exceptions.values());
        long bytes = (long) VALUE_BYTES * exceptions.size();
        while (!pending.isEmpty()) {
            ThrownException exception = pending.pop();
            if (seen.add(exception)) {
                bytes += bytesOf(exception);
                for (Object value : exception.payload()) {
                    if (value instanceof ThrownException nested) {
                        pending.push(nested);
                    }
                }
            }
        }
        return bytes;
    }

    private void charge(long bytes) {
        budget.giveBack(charged);
        charged = 0;
        if (!budget.take(bytes)) {
            throw new LimitException("no room for the " + bytes + " bytes of exceptions that code holds\n"
                    + "  hint: raise the store's table cap, which is " + budget.cap() + " bytes");
        }
        charged = bytes;
    }
}
