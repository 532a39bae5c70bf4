package dev.sinter.runtime;

/** A module cannot be instantiated with these imports, or in this store. The message lists each reason. */
public final class LinkException extends WasmException {
    LinkException(String message) {
        super(message);
    }
}
