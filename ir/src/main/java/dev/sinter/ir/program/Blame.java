package dev.sinter.ir.program;

import dev.sinter.wasm.io.InputException;
import java.util.Objects;
import java.util.function.Supplier;

/** Makes a fault of Sinter's own say in which pass it happened, and on what. */
public final class Blame {
    private Blame() {}

    /** Runs a pass that works on no one function. */
    public static <T> T phase(String pass, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw on(pass, "the whole program", fault);
        }
    }

    /** The same, for a pass with no result. */
    public static void run(String pass, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw on(pass, "the whole program", fault);
        }
    }

    /** What to throw for a fault. Bad input is none of Sinter's, and inner work knows better where one was. */
    public static RuntimeException on(String pass, String subject, Throwable fault) {
        return switch (fault) {
            case InputException inInput -> inInput;
            case PassFailure blamed -> blamed;
            case CodeWalk.Fault inFunction ->
                new PassFailure(pass, inFunction.subject(), Objects.requireNonNull(inFunction.getCause()));
            default -> new PassFailure(pass, subject, fault);
        };
    }
}
