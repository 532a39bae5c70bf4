package dev.sinter.wasm.code;

/** What an operation does besides computing its result, and what else is worth knowing about it, as bits. */
public final class Traits {
    public static final int PURE = 0;

    public static final int READS_MEMORY = 1;
    public static final int READS_GLOBAL = 1 << 1;

    /** Reads the rest of the store: tables, segments and heap objects. */
    public static final int READS_STORE = 1 << 2;

    public static final int WRITES_MEMORY = 1 << 3;
    public static final int WRITES_GLOBAL = 1 << 4;
    public static final int WRITES_STORE = 1 << 5;

    /** May trap because an address is outside its memory. */
    public static final int FAULTS = 1 << 6;

    /** May trap for another reason, or throw. */
    public static final int TRAPS = 1 << 7;

    /** Opens, closes or may leave a structured block. */
    public static final int CONTROL = 1 << 8;

    /** Never continues with the next instruction. */
    public static final int TERMINATES = 1 << 9;

    /** Gives the same bits with its two operands exchanged. */
    public static final int COMMUTES = 1 << 10;

    /** Has no operands and always the same result, though a symbol's is known only after layout. */
    public static final int CONSTANT = 1 << 11;

    public static final int READS = READS_MEMORY | READS_GLOBAL | READS_STORE;
    public static final int WRITES = WRITES_MEMORY | WRITES_GLOBAL | WRITES_STORE;
    public static final int MAY_TRAP = FAULTS | TRAPS;
    public static final int LOADS = READS_MEMORY | FAULTS;
    public static final int STORES = WRITES_MEMORY | FAULTS;

    /** Calls, and atomics, through which other threads' writes become visible. */
    public static final int ANY_EFFECT = READS | WRITES | MAY_TRAP;

    /** An operation with one of these stays even if nothing uses its result. */
    public static final int OBSERVABLE = WRITES | MAY_TRAP | CONTROL | TERMINATES;

    /** How far each write bit stands above the read bit for the same state. */
    private static final int WRITE_SHIFT = 3;

    private Traits() {}

    /** Whether two operations can run in either order with the same results, state and cause of a trap. */
    public static boolean areIndependent(int first, int second) {
        return !disturbs(first, second) && !disturbs(second, first);
    }

    private static boolean disturbs(int one, int other) {
        int written = one & WRITES;
        if (((written | written >> WRITE_SHIFT) & other) != 0) {
            return true;
        }
        return (other & MAY_TRAP) != 0 && (one & (WRITES | TRAPS)) != 0;
    }
}
