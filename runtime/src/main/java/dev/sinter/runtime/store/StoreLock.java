package dev.sinter.runtime.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Keeps a store to one thread at a time, and open while that thread uses it. It never waits. */
@SuppressWarnings("ReferenceEquality")
public final class StoreLock {
    private static final Object CLOSED = new Object();
    private static final VarHandle OWNER;

    static {
        try {
            OWNER = MethodHandles.lookup().findVarHandle(StoreLock.class, "owner", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no field for the owner", e);
        }
    }

    /** A thread, {@link #CLOSED}, or null. It is written only through {@link #OWNER}. */
    private volatile @Nullable Object owner;

    /**
     * Returns what to pass to {@link #release}: whether the thread did not hold the lock already. Unlike a count, that
     * stays right if a stack overflow cuts an inner release short.
     */
    public boolean acquire() {
        Object thread = Thread.currentThread();
        Object found = OWNER.compareAndExchange(this, (Object) null, thread);
        if (found != null && found != thread) {
            requireOpen();
            throw new IllegalStateException("the store is in use by " + found);
        }
        return found == null;
    }

    public void release(boolean isOutermost) {
        if (isOutermost) {
            OWNER.setRelease(this, (Object) null);
        }
    }

    /** For what any thread may ask of an open store, without the lock. */
    public void requireOpen() {
        if (owner == CLOSED) {
            throw new IllegalStateException("the store is closed");
        }
    }

    /** Returns whether the store was open. */
    boolean close() {
        Object found = OWNER.compareAndExchange(this, (Object) null, CLOSED);
        if (found != null && found != CLOSED) {
            throw new IllegalStateException("the store cannot be closed while it is in use by " + found);
        }
        return found == null;
    }
}
