package dev.sinter.link.demangle;

/** Abandons a symbol that is malformed or too large. It is expected and never shown, so it has no stack trace. */
final class Unreadable extends RuntimeException {
    Unreadable() {
        super(null, null, false, false);
    }

    static void unless(boolean condition) {
        if (!condition) {
            throw new Unreadable();
        }
    }
}
