package dev.sinter.ir.ssa;

/** Tells which blocks lie on every path to another. An answer of yes is always right. */
public interface Dominance {
    boolean dominates(int ancestor, int block);
}
