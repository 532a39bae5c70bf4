package dev.sinter.runtime;

import dev.sinter.runtime.store.LinearMemory;
import java.lang.foreign.MemorySegment;

/** A linear memory. Unlike the rest of a store, any thread may use it at any time. */
public final class Memory extends Extern {
    final LinearMemory state;

    Memory(Store store, LinearMemory state) {
        super(store, state.record());
        this.state = state;
    }

    @Override
    public ExternType.Memory type() {
        return Types.memory(state.limits());
    }

    /**
     * Returns all of the memory, with no copy. A memory never moves, so after growth the segment still is the part that
     * there was; ask again for the rest. Once the memory is freed, an access throws {@link IllegalStateException}.
     */
    public MemorySegment segment() {
        return state.segment();
    }

    /** Returns the size in pages of 65,536 bytes. */
    public long pages() {
        return state.pages();
    }

    /** Adds pages of zeros. Returns the earlier size in pages, or -1 if its maximum or a cap forbids that. */
    public long grow(long pages) {
        return state.grow(pages);
    }
}
