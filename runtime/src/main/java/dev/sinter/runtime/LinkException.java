package dev.sinter.runtime;

/** A module cannot be instantiated with these imports, or in this store. The message lists each reason. */
public final class LinkException extends WasmException {
    /** An exception whose message says what is missing or does not fit. */
    public LinkException(String message) {
        super(message);
    }
}
