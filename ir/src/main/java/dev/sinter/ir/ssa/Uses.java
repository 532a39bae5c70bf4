package dev.sinter.ir.ssa;

/** Counts the uses of values. */
public final class Uses {
    private Uses() {}

    /** For each value, how many operands and edge arguments of reachable blocks name it. */
    public static int[] count(Body body) {
        int[] uses = new int[body.valueCount()];
        for (int block : body.flow().order()) {
            countIn(body, block, uses);
        }
        return uses;
    }

    private static void countIn(Body body, int block, int[] uses) {
        for (int instruction = body.first(block); instruction != Body.NONE; instruction = body.next(instruction)) {
            for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
                uses[body.operand(instruction, i)]++;
            }
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
                uses[body.argument(edge, i)]++;
            }
        }
    }
}
