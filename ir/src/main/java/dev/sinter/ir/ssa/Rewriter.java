package dev.sinter.ir.ssa;

/** Simplifies a body while it is being built, one operation at a time. Operands come before their users. */
public interface Rewriter {
    /** Makes the rewriter for one body. */
    interface Factory {
        /**
         * Starts on a body that is still empty.
         *
         * @param dominance knows the dominators of the block that is being filled, and of no other
         */
        Rewriter open(Body body, Dominance dominance, int expectedValues);
    }

    /**
     * The value to use for the instruction that has just been appended, which has operands and no effect but perhaps
     * a trap. If that is another value, the instruction has been removed. What this leaves unused stays in the body.
     */
    int rewrite(int instruction);

    /** Notes that the value is kept in a variable, and so is likely to have several users. */
    void share(int value);
}
