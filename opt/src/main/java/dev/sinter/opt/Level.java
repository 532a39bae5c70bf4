package dev.sinter.opt;

/** How hard to optimise, and for what. */
public enum Level {
    /** No SSA is built. */
    O0,
    /** Rules, folding and value numbering apply as SSA is built, and no pass runs. */
    O1,
    O2,
    /** May trade size for speed. */
    O3,
    OS,
    OZ;

    /** How often the functions are optimised. Each round sees what the one before has made constant, small or dead. */
    int rounds() {
        return this == O1 || this == O2 ? 1 : 2;
    }

    /** Whether bytes are the cost, with time only breaking ties. */
    public boolean favoursSize() {
        return this == OS || this == OZ;
    }
}
