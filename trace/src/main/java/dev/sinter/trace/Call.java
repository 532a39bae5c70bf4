package dev.sinter.trace;

import org.jspecify.annotations.Nullable;

/** A call that a trace shows, from its entry until it is over. */
final class Call {
    final int thread;
    final Subject function;
    final long start;

    /** The nearest call around it that the trace shows. */
    final @Nullable Call caller;

    /** The nearest such call of the same function. */
    final @Nullable Call recursion;

    /** How many calls are around it. */
    final int depth;

    long end;

    /** The time in the calls that it made. */
    long calleeTime;

    /** The time that imports took by themselves within it, at any depth. */
    long hostTime;

    Call(int thread, Subject function, long start, @Nullable Call caller, @Nullable Call recursion) {
        this.thread = thread;
        this.function = function;
        this.start = start;
        this.caller = caller;
        this.recursion = recursion;
        this.depth = caller == null ? 0 : caller.depth + 1;
    }

    long totalTime() {
        return end - start;
    }

    long selfTime() {
        return totalTime() - calleeTime;
    }
}
