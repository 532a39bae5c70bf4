package dev.sinter.runtime;

/** A module is malformed or invalid, or uses a feature that has no native code. */
public final class CompileException extends WasmException {
    CompileException(String message) {
        super(message);
    }
}
