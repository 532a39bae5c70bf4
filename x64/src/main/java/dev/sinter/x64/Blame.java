package dev.sinter.x64;

import dev.sinter.opt.PassFailure;
import dev.sinter.wasm.io.InputException;
import java.util.function.Supplier;

/** Makes a fault of the back end's own say in which phase it happened, and on what. */
public final class Blame {
    private static final String WHOLE_PROGRAM = "the whole program";

    private Blame() {}

    /** Runs a phase that works on no one function. */
    public static <T> T phase(String phase, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw failure(phase, WHOLE_PROGRAM, fault);
        }
    }

    /** What to throw for a fault in the work on a function. */
    public static RuntimeException onFunction(String phase, String function, Throwable fault) {
        return failure(phase, "function " + function, fault);
    }

    /** Bad input is no fault of Sinter's, and an inner phase knows better where one was. */
    private static RuntimeException failure(String phase, String subject, Throwable fault) {
        return switch (fault) {
            case InputException inInput -> inInput;
            case PassFailure blamed -> blamed;
            default -> new PassFailure(phase, subject, fault);
        };
    }
}
