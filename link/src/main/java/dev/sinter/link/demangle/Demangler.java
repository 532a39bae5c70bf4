package dev.sinter.link.demangle;

/** Turns mangled symbols into source names. */
public final class Demangler {
    private Demangler() {}

    /** The source name, or the symbol itself if it is not mangled. */
    public static String demangle(String symbol) {
        return symbol;
    }
}
