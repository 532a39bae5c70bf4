package dev.sinter.opt;

/** What will run the optimised code. */
public enum Target {
    /** An engine, which gets it as WebAssembly. */
    WASM,
    /** A processor. Bytes of WebAssembly and locals cost nothing, and a trap must name the functions that it is in. */
    NATIVE
}
