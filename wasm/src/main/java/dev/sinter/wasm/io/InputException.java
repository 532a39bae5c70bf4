package dev.sinter.wasm.io;

/** A fault in what the user supplied. Its message is complete: it names the place, the cause and the remedy. */
public final class InputException extends RuntimeException {
    /** A fault that {@code cause} describes in full, place included. */
    public InputException(String cause) {
        super(cause);
    }

    public InputException(String cause, String remedy) {
        super(cause + "\n  hint: " + remedy);
    }
}
