package dev.sinter.runtime.store;

/** How many bytes are left under a cap. A shared memory may draw on it from any thread. */
final class Budget {
    private final long cap;
    private long used;

    Budget(long cap) {
        this.cap = cap;
    }

    long cap() {
        return cap;
    }

    synchronized boolean take(long bytes) {
        if (bytes > cap - used) {
            return false;
        }
        used += bytes;
        return true;
    }

    synchronized void giveBack(long bytes) {
        used -= bytes;
    }
}
