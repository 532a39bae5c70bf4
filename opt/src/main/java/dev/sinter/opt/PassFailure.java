package dev.sinter.opt;

/** A fault of Sinter's own, with the pass and the function in which it happened. */
public final class PassFailure extends RuntimeException {
    PassFailure(String pass, String function, Throwable cause) {
        super("in pass " + pass + " on function " + function + ": " + cause, cause);
    }
}
