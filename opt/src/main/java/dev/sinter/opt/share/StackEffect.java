package dev.sinter.opt.share;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;

/** What a growing stretch of code takes from the operand stack and leaves there. */
final class StackEffect {
    /** A list of number and vector types is a word with this many bits for each, the last one lowest. */
    private static final int BITS = 4;

    private static final int MASK = (1 << BITS) - 1;
    private static final int TYPE_BASE = ValueType.I32 + 1;

    /** What it takes, topmost first. */
    private long taken;

    private long left;
    private int nesting;

    StackEffect copy() {
        StackEffect copy = new StackEffect();
        copy.taken = taken;
        copy.left = left;
        copy.nesting = nesting;
        return copy;
    }

    /** How many of its blocks are open. */
    int nesting() {
        return nesting;
    }

    int operandCount() {
        return count(taken);
    }

    int resultCount() {
        return count(left);
    }

    int[] operands() {
        return unpack(taken);
    }

    /** Topmost first. */
    int[] results() {
        return unpack(left);
    }

    /** Extends the stretch, and tells whether it can still become the start of a function's body. */
    boolean append(Instruction instruction) {
        FunctionType effect = instruction.effect();
        Opcode opcode = instruction.opcode();
        if (effect == null) {
            return false;
        }
        if (nesting > 0) {
            nesting += instruction.opensBlock() ? 1 : opcode == Opcode.END ? -1 : 0;
            return true;
        }
        if (opcode == Opcode.END || opcode == Opcode.ELSE || opcode.has(Traits.TERMINATES)) {
            return false;
        }
        nesting = instruction.opensBlock() ? 1 : 0;
        return apply(effect) && ((opcode != Opcode.DROP && opcode != Opcode.SELECT) || applyUntyped(opcode));
    }

    private boolean apply(FunctionType effect) {
        int[] parameters = effect.parameters();
        for (int i = parameters.length - 1; i >= 0; i--) {
            pop(parameters[i]);
            if (isFull(taken)) {
                return false;
            }
        }
        for (int result : effect.results()) {
            left = left << BITS | (TYPE_BASE - result);
            if (isFull(left)) {
                return false;
            }
        }
        return true;
    }

    /** The stretch itself must show the type that is dropped or selected. */
    private boolean applyUntyped(Opcode opcode) {
        if (left == 0) {
            return false;
        }
        int type = TYPE_BASE - (int) (left & MASK);
        pop(type);
        if (opcode == Opcode.SELECT) {
            pop(type);
            left = left << BITS | (TYPE_BASE - type);
        }
        return !isFull(taken);
    }

    private void pop(int type) {
        if (left != 0) {
            left >>>= BITS;
        } else {
            taken = taken << BITS | (TYPE_BASE - type);
        }
    }

    private static boolean isFull(long types) {
        return count(types) == Long.SIZE / BITS;
    }

    private static int count(long types) {
        return (Long.SIZE - Long.numberOfLeadingZeros(types) + BITS - 1) / BITS;
    }

    /** The list from its last member to its first. */
    private static int[] unpack(long list) {
        int[] types = new int[count(list)];
        for (int i = 0; i < types.length; i++) {
            types[i] = TYPE_BASE - (int) (list >>> (BITS * i) & MASK);
        }
        return types;
    }
}
