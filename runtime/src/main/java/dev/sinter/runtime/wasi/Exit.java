package dev.sinter.runtime.wasi;

/** Ends a {@link Session}'s call for a module that has ended itself. */
public final class Exit extends RuntimeException {
    public final int code;

    Exit(int code) {
        super(null, null, false, false);
        this.code = code;
    }
}
