package dev.sinter.runtime;

/** A failure of a module, as opposed to a misuse of this API or an exception from a host function. */
public abstract sealed class WasmException extends RuntimeException
        permits CompileException, LimitException, LinkException, ThrownException, TrapException {
    WasmException(String message) {
        super(message);
    }
}
