package dev.sinter.api;

/** How hard to optimise, and for what. Each is the {@code -O} flag of its name. */
public enum Level {
    O0,
    O1,
    O2,
    O3,
    OS,
    OZ;

    /** What follows {@code -O}. */
    char flag() {
        return Character.toLowerCase(name().charAt(1));
    }
}
