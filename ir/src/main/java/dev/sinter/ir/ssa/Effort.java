package dev.sinter.ir.ssa;

/** How hard lowering looks for short code. */
public enum Effort {
    /** Leaves out the choices that take most time for the bytes that they save. */
    QUICK,
    THOROUGH
}
