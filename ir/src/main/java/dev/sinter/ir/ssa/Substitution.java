package dev.sinter.ir.ssa;

import it.unimi.dsi.fastutil.ints.IntArrays;

/** Replacements of values by others, gathered first and then applied to a whole body in one sweep. */
public final class Substitution {
    private final Body body;

    /** One more than each value's replacement, so that zero means none. */
    private int[] replacements;

    private boolean isEmpty = true;

    public Substitution(Body body) {
        this.body = body;
        this.replacements = new int[body.valueCount()];
    }

    public void replace(int value, int replacement) {
        replacements = IntArrays.grow(replacements, value + 1);
        replacements[value] = replacement + 1;
        isEmpty = false;
    }

    /** What finally stands for the value: itself, or the end of its chain of replacements. */
    public int resolve(int value) {
        int last = value;
        while (last < replacements.length && replacements[last] != 0) {
            last = replacements[last] - 1;
        }
        for (int link = value; link != last; ) {
            int next = replacements[link] - 1;
            replacements[link] = last + 1;
            link = next;
        }
        return last;
    }

    /** Rewrites the operands and arguments of every reachable block. */
    public void apply() {
        if (isEmpty) {
            return;
        }
        for (int block : body.flow().order()) {
            for (int instruction = body.first(block); instruction != Body.NONE; instruction = body.next(instruction)) {
                applyToOperands(instruction);
            }
            applyToArguments(block);
        }
    }

    public void applyToOperands(int instruction) {
        for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
            body.setOperand(instruction, i, resolve(body.operand(instruction, i)));
        }
    }

    public void applyToArguments(int block) {
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
                body.setArgument(edge, i, resolve(body.argument(edge, i)));
            }
        }
    }
}
