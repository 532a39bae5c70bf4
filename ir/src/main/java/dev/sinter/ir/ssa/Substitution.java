package dev.sinter.ir.ssa;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** Replacements of values by others, gathered first and then applied to a whole body in one sweep. */
public final class Substitution {
    private final Body body;

    /** One more than each value's replacement, so that zero means none. Many passes replace nothing. */
    private int[] replacements = IntArrays.EMPTY_ARRAY;

    private final IntArrayList replaced = new IntArrayList();

    public Substitution(Body body) {
        this.body = body;
    }

    public void replace(int value, int replacement) {
        if (value >= replacements.length) {
            replacements = IntArrays.grow(replacements, body.valueCount());
        }
        replacements[value] = replacement + 1;
        replaced.add(value);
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

    /** Rewrites all operands and arguments. */
    public void apply() {
        if (replaced.isEmpty()) {
            return;
        }
        for (int i = 0; i < replaced.size(); i++) {
            resolve(replaced.getInt(i));
        }
        replacements = IntArrays.ensureCapacity(replacements, body.valueCount());
        body.replaceUses(replacements);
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
