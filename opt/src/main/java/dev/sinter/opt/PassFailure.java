package dev.sinter.opt;

import dev.sinter.ir.program.CodeWalk;
import java.util.Objects;

/** A fault of Sinter's own, with the pass in which it happened and what that was working on. */
public final class PassFailure extends RuntimeException {
    public PassFailure(String pass, String subject, Throwable cause) {
        super("in pass " + pass + " on " + subject + ": " + cause, cause);
    }

    PassFailure(String pass, CodeWalk.Fault fault) {
        this(pass, fault.subject(), Objects.requireNonNull(fault.getCause()));
    }
}
