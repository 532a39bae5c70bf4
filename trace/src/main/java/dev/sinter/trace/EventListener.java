package dev.sinter.trace;

import dev.sinter.x64.abi.EventKind;

/** Hears of a trace's events, each thread's in order. Times are in nanoseconds from its start, and never go back. */
interface EventListener {
    /** An entry, an exit, a tail call or an unwinding. */
    void crossed(int thread, long time, EventKind kind, Subject function);

    /** Any other event. Only a custom event and a trap have a text. */
    void happened(int thread, long time, EventKind kind, String text);

    /** Some of the thread's events before the next were not kept. */
    void skipped(int thread);
}
