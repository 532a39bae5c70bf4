package dev.sinter.runtime.wasi;

import java.lang.foreign.MemorySegment;

/** Randomness, scheduling and the end of the program. */
final class ProcessFunctions {
    private static final int NO_SIGNAL = 0;
    private static final int PIPE = 13;
    private static final int CHLD = 16;
    private static final int CONT = 17;
    private static final int STOP = 18;
    private static final int TSTP = 19;
    private static final int TTIN = 20;
    private static final int TTOU = 21;
    private static final int URG = 22;
    private static final int WINCH = 27;
    private static final int SYS = 30;

    private ProcessFunctions() {}

    static void getRandom(Request call) {
        MemorySegment buffer = call.nextBuffer();
        for (long done = 0; done < buffer.byteSize(); ) {
            done += call.kernel.run(SystemCall.GETRANDOM, buffer.address() + done, buffer.byteSize() - done);
        }
    }

    static void giveWay(Request call) {
        call.kernel.run(SystemCall.SCHED_YIELD);
    }

    @SuppressWarnings("DoNotCallSuggester") // Unwinding is how a module exits.
    static void exit(Request call) {
        throw new Exit(call.nextInt());
    }

    /** A signal has its default action on the module alone, and never reaches the host. */
    static void raise(Request call) {
        int signal = call.nextAtMost(SYS);
        switch (signal) {
            case NO_SIGNAL, PIPE, CHLD, CONT, URG, WINCH -> {}
            case STOP, TSTP, TTIN, TTOU -> throw new ErrnoException(Errno.ENOTSUP);
            default -> throw new Exit(128 + signal);
        }
    }
}
