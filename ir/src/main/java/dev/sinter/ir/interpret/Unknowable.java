package dev.sinter.ir.interpret;

/** Ends a {@link LinkTimeRun} that needs something which only the real run has. The message says what. */
public final class Unknowable extends RuntimeException {
    Unknowable(String what) {
        super(what, null, false, false);
    }
}
