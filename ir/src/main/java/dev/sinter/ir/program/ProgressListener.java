package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** Hears how far long work has got. Any thread may tell it, and often. */
public interface ProgressListener {
    ProgressListener UNWATCHED = new ProgressListener() {
        @Override
        public void show(String phase, int percent) {}

        @Override
        public IntConsumer overFunctions(String phase, Program program) {
            return function -> {};
        }
    };

    void show(String phase, int percent);

    /** Prints something else, for which anything that shows progress makes way. */
    default void makeWayFor(Runnable printing) {
        printing.run();
    }

    /** Says that nothing is under way, until the next {@link #show}. */
    default void end() {}

    /** Starts a phase that visits each function that has code. The result is to be told of each that is done. */
    default IntConsumer overFunctions(String phase, Program program) {
        int[] sizes = new int[program.functions().size()];
        Arrays.setAll(sizes, function -> {
            Code code = program.functions().get(function).code();
            return code == null ? 0 : code.bytes().length();
        });
        long total = Math.max(1, Arrays.stream(sizes).asLongStream().sum());
        AtomicLong done = new AtomicLong();
        show(phase, 0);
        return function -> show(phase, (int) (100 * done.addAndGet(sizes[function]) / total));
    }
}
