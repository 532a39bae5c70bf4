package dev.sinter.trace;

import dev.sinter.x64.abi.EventKind;

/** Hears of calls, which nest properly within each thread. */
interface CallListener {
    default void began(Call call) {}

    /** The call has all its times now. */
    void ended(Call call);

    /** A custom event or a trap. */
    default void happened(int thread, long time, EventKind kind, String text) {}
}
