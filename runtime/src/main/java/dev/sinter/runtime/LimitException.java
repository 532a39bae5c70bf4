package dev.sinter.runtime;

/** There is no room for a memory, table, stack or code, within the {@link Caps} or the system's own limits. */
public final class LimitException extends WasmException {
    /** An exception whose message says what did not fit. A host function with caps of its own may throw one too. */
    public LimitException(String message) {
        super(message);
    }
}
