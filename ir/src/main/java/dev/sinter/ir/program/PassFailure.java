package dev.sinter.ir.program;

/** A fault of Sinter's own, with the pass in which it happened and what that was working on. */
public final class PassFailure extends RuntimeException {
    public PassFailure(String pass, String subject, Throwable cause) {
        super("in pass " + pass + " on " + subject + ": " + cause, cause);
    }
}
