package dev.sinter.runtime.store;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.abi.MemoryRecord;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/** A memory: reserved whole, and accessible up to its length. Any thread may use it. */
public final class LinearMemory {
    private static final long PAGE = MemoryType.PAGE_SIZE;
    private static final long MAX_PAGES_32 = 1 << 16;

    /** 64 GiB, which leaves addresses for two thousand such memories. */
    private static final long MAX_PAGES_64 = 1 << 20;

    private final Limits limits;
    private final Pages reserved;
    private final long record;
    private final Budget budget;
    private final long maximum;
    private final Waiters waiters = new Waiters();

    private @Nullable Pages recordPage;
    private long length;
    private int stores = 1;

    /** Made on demand, since closing a shared arena has to stop every thread in turn. */
    private @Nullable Arena arena;

    private volatile @Nullable MemorySegment segment;

    /** Owns the reserved pages, unless this throws. */
    LinearMemory(Limits limits, Pages reserved, long record, Budget budget) {
        this.limits = limits;
        this.reserved = reserved;
        this.record = record;
        this.budget = budget;
        this.maximum = maximumPages(limits, budget);
        Raw.putLong(record + MemoryRecord.BASE, reserved.address());
        if (grow(limits.minimum()) < 0) {
            throw new LimitException("no room for a memory of " + Long.toUnsignedString(limits.minimum()) + " pages\n"
                    + "  hint: "
                    + (budget.cap() == Long.MAX_VALUE
                            ? "this one can have " + maximum + " at most, if the system grants them"
                            : "raise the store's memory cap, which is " + budget.cap() + " bytes"));
        }
    }

    static LinearMemory withRecord(Limits limits, Bounds bounds, long record, Budget budget) {
        Pages reserved = Pages.map(reservation(limits, bounds, budget), Pages.Access.NONE);
        try {
            return new LinearMemory(limits, reserved, record, budget);
        } catch (LimitException e) {
            reserved.unmap();
            throw e;
        }
    }

    /** A memory with a page of its own for the record, so that it can outlive the store that made it. */
    static LinearMemory standalone(Limits limits, Budget budget) {
        Pages page = Pages.map(MemoryRecord.BYTES, Pages.Access.WRITE);
        try {
            LinearMemory memory = withRecord(limits, Bounds.GUARD, page.address(), budget);
            memory.recordPage = page;
            return memory;
        } catch (LimitException e) {
            page.unmap();
            throw e;
        }
    }

    /** How many bytes of addresses a memory needs. Even with explicit checks, a page that faults follows it. */
    static long reservation(Limits limits, Bounds bounds, Budget budget) {
        return bounds == Bounds.GUARD && !limits.is64()
                ? MemoryRecord.GUARDED_BYTES
                : (maximumPages(limits, budget) + 1) * PAGE;
    }

    private static long maximumPages(Limits limits, Budget budget) {
        long pages = Math.min(limits.is64() ? MAX_PAGES_64 : MAX_PAGES_32, budget.cap() / PAGE);
        long declared = limits.maximum().orElse(pages);
        return Long.compareUnsigned(declared, pages) < 0 ? declared : pages;
    }

    /** As declared, but with the present size as the minimum. */
    public Limits limits() {
        return new Limits(pages(), limits.maximum(), limits.is64(), limits.shared());
    }

    /** Whether code that relies on guard pages may use it. */
    public boolean isGuarded() {
        return limits.is64() || reserved.bytes() >= MemoryRecord.GUARDED_BYTES;
    }

    public long record() {
        return record;
    }

    long base() {
        return reserved.address();
    }

    Waiters waiters() {
        return waiters;
    }

    public synchronized long pages() {
        requireOpen();
        return length / PAGE;
    }

    /** Adds an unsigned count of pages. Returns the earlier count, or -1. */
    public synchronized long grow(long pages) {
        long before = pages();
        if (Long.compareUnsigned(pages, maximum - before) > 0 || !budget.take(pages * PAGE)) {
            return -1;
        }
        if (!reserved.slice(length, pages * PAGE).tryAllow(Pages.Access.WRITE)) {
            budget.giveBack(pages * PAGE);
            return -1;
        }
        segment = null;
        length += pages * PAGE;
        moveFences(pages * PAGE);
        Raw.putLong(record + MemoryRecord.LENGTH, length);
        return before;
    }

    private void moveFences(long bytes) {
        long fences = Raw.getLong(record + MemoryRecord.FENCES);
        for (int i = 0; fences != 0 && i < MemoryRecord.FENCE_COUNT; i++) {
            long fence = fences + (long) i * Long.BYTES;
            Raw.putLong(fence, Raw.getLong(fence) + bytes);
        }
    }

    public MemorySegment segment() {
        MemorySegment known = segment;
        return known != null ? known : newSegment();
    }

    private synchronized MemorySegment newSegment() {
        requireOpen();
        if (arena == null) {
            arena = Arena.ofShared();
        }
        MemorySegment made = Raw.view(base(), length, arena);
        segment = made;
        return made;
    }

    synchronized void retain() {
        requireOpen();
        stores++;
    }

    /** The last store to let go frees the memory. */
    synchronized void release() {
        if (--stores > 0) {
            return;
        }
        segment = null;
        if (recordPage != null) {
            recordPage.unmap();
        }
        if (arena != null) {
            try {
                arena.close();
            } catch (IllegalStateException e) {
                // Another thread has lent a segment to a system call. The pages must last while any segment does.
                Cleaner.create().register(arena.scope(), reserved::unmap);
                arena = null;
                return;
            }
        }
        reserved.unmap();
    }

    private void requireOpen() {
        if (stores == 0) {
            throw new IllegalStateException("the store is closed");
        }
    }
}
