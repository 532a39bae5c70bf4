package dev.sinter.x64.abi;

/** How accesses outside a 32-bit memory are caught. Those of a 64-bit memory are always checked. */
public enum Bounds {
    /** They fault, and the host's handler goes on at {@link Routine#FAULT}. */
    GUARD,
    EXPLICIT
}
