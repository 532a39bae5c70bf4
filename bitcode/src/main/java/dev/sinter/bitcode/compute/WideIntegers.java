package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import java.util.Arrays;

/** Arithmetic on integers of more than 64 bits. Each is a row of i64 limbs, the last with arbitrary bits on top. */
final class WideIntegers {
    private static final int LIMB = Long.SIZE;
    private static final int HALF = Integer.SIZE;
    private static final long LOW_HALF = 0xffff_ffffL;

    /** The widest integer that the compiler's library works on. */
    static final Type LIBRARY_TYPE = Type.integer(128);

    private final Emitter emit;
    private final Integers integers;

    WideIntegers(Emitter emit, Integers integers) {
        this.emit = emit;
        this.integers = integers;
    }

    int[] binary(Op op, Term left, Term right) {
        return switch (op) {
            case ADD, SUB -> sum(op == Op.ADD, left.parts(), right.parts());
            case MUL -> product(left.parts(), right.parts());
            case SHL -> shift(op, left.parts(), right.value());
            case LSHR, ASHR -> shift(op, resize(left, left.parts().length * LIMB, op == Op.ASHR), right.value());
            case UDIV -> divide("__udivti3", left, right, false);
            case SDIV -> divide("__divti3", left, right, true);
            case UREM -> divide("__umodti3", left, right, false);
            case SREM -> divide("__modti3", left, right, true);
            default -> {
                int[] limbs = new int[left.parts().length];
                Arrays.setAll(limbs, i -> emit.op(Word.of(op), left.parts()[i], right.parts()[i]));
                yield limbs;
            }
        };
    }

    private int[] sum(boolean adds, int[] left, int[] right) {
        Word operation = adds ? Word.ADD : Word.SUB;
        int[] limbs = new int[left.length];
        int carry = emit.i64(0);
        for (int i = 0; i < limbs.length; i++) {
            int partial = emit.op(operation, left[i], right[i]);
            limbs[i] = emit.op(operation, partial, carry);
            if (i + 1 < limbs.length) {
                int first = adds ? isBelow(partial, left[i]) : isBelow(left[i], right[i]);
                carry = i == 0
                        ? first
                        : emit.op(Word.OR, first, adds ? isBelow(limbs[i], partial) : isBelow(partial, carry));
            }
        }
        return limbs;
    }

    private int isBelow(int left, int right) {
        return emit.op(Opcode.I64_EXTEND_I32_U, emit.op(Word.LT_U, left, right));
    }

    /** Long multiplication. Most wide products are of extended operands, whose zero limbs cost nothing here. */
    private int[] product(int[] left, int[] right) {
        int[] limbs = new int[left.length];
        Arrays.fill(limbs, emit.i64(0));
        for (int i = 0; i < left.length; i++) {
            int carry = emit.i64(0);
            for (int j = 0; i + j < limbs.length && !isZero(left[i]); j++) {
                int low = isZero(right[j]) ? right[j] : emit.op(Word.MUL, left[i], right[j]);
                int partial = emit.op(Word.ADD, low, limbs[i + j]);
                int total = emit.op(Word.ADD, partial, carry);
                if (i + j + 1 < limbs.length) {
                    int high = isZero(right[j]) ? right[j] : highProduct(left[i], right[j]);
                    high = partial == low ? high : emit.op(Word.ADD, high, isBelow(partial, low));
                    carry = total == partial ? high : emit.op(Word.ADD, high, isBelow(total, partial));
                }
                limbs[i + j] = total;
            }
        }
        return limbs;
    }

    private boolean isZero(int limb) {
        return Constants.isZero(emit.body(), limb);
    }

    private int highProduct(int left, int right) {
        int crossed = emit.op(Word.ADD, times(high(left), low(right)), high(times(low(left), low(right))));
        int middle = emit.op(Word.ADD, times(low(left), high(right)), low(crossed));
        return emit.op(Word.ADD, emit.op(Word.ADD, times(high(left), high(right)), high(crossed)), high(middle));
    }

    private int times(int left, int right) {
        return emit.op(Word.MUL, left, right);
    }

    private int low(int limb) {
        return emit.withConstant(Word.AND, limb, LOW_HALF);
    }

    private int high(int limb) {
        return emit.withConstant(Word.SHR_U, limb, HALF);
    }

    private int[] divide(String function, Term left, Term right, boolean isSigned) {
        return emit.callLibrary(
                        function,
                        LIBRARY_TYPE,
                        forLibrary(left, "division", isSigned),
                        forLibrary(right, "division", isSigned))
                .parts();
    }

    private Term forLibrary(Term integer, String operation, boolean isSigned) {
        requireLibrary(integer.type(), operation);
        return new Term(LIBRARY_TYPE, resize(integer, LIBRARY_TYPE.bits(), isSigned));
    }

    static void requireLibrary(Type type, String operation) {
        if (type.bits() > LIBRARY_TYPE.bits()) {
            throw Refusal.unsupported(operation + " of " + type);
        }
    }

    /** Moves whole limbs, by each bit of their number in turn, and then the bits within them. */
    private int[] shift(Op op, int[] operand, int count) {
        int last = operand.length - 1;
        int fill = op == Op.ASHR ? emit.withConstant(Word.SHR_S, operand[last], LIMB - 1) : emit.i64(0);
        int toward = op == Op.SHL ? -1 : 1;
        int[] limbs = operand;
        for (int step = 1; step <= last; step *= 2) {
            limbs = moveLimbs(limbs, toward * step, fill, count);
        }
        int[] shifted = new int[limbs.length];
        for (int i = 0; i <= last; i++) {
            boolean isEnd = i + toward < 0 || i + toward > last;
            int own = shiftLimb(isEnd || op == Op.SHL ? Word.of(op) : Word.SHR_U, limbs[i], count);
            shifted[i] = isEnd
                    ? own
                    : emit.op(Word.OR, own, spill(op == Op.SHL ? Word.SHR_U : Word.SHL, limbs[i + toward], count));
        }
        return shifted;
    }

    private int[] moveLimbs(int[] limbs, int distance, int fill, int count) {
        long bit = (long) Math.abs(distance) * LIMB;
        if (emit.isConstant(count) && (emit.body().immediate(count) & bit) == 0) {
            return limbs;
        }
        int stays = emit.op(Word.EQZ, emit.withConstant(Word.AND, count, bit));
        int[] moved = new int[limbs.length];
        for (int i = 0; i < limbs.length; i++) {
            int other = i + distance >= 0 && i + distance < limbs.length ? limbs[i + distance] : fill;
            moved[i] = emit.isConstant(count) ? other : emit.select(stays, limbs[i], other);
        }
        return moved;
    }

    private int shiftLimb(Word direction, int limb, int count) {
        if (isZero(limb)) {
            return limb;
        }
        return emit.isConstant(count)
                ? emit.withConstant(direction, limb, emit.body().immediate(count) & (LIMB - 1))
                : emit.op(direction, limb, count);
    }

    /** The bits that a shift takes out of a limb. It needs two steps, since a count of 64 would mean 0. */
    private int spill(Word direction, int limb, int count) {
        if (!emit.isConstant(count)) {
            return emit.op(direction, emit.withConstant(direction, limb, 1), emit.withConstant(Word.XOR, count, -1));
        }
        long within = emit.body().immediate(count) & (LIMB - 1);
        return within == 0 || isZero(limb) ? emit.i64(0) : emit.withConstant(direction, limb, LIMB - within);
    }

    int compare(Comparison comparison, Term left, Term right) {
        int width = left.parts().length * LIMB;
        int[] first = resize(left, width, comparison.isSigned());
        int[] second = resize(right, width, comparison.isSigned());
        if (comparison.isEquality()) {
            int differences = emit.i64(0);
            for (int i = 0; i < first.length; i++) {
                differences = emit.op(Word.OR, emit.op(Word.XOR, first[i], second[i]), differences);
            }
            return integers.compare(comparison, LIMB, differences, emit.i64(0));
        }
        int result = emit.op(Word.of(comparison.unsigned()), first[0], second[0]);
        for (int i = 1; i < first.length; i++) {
            int order =
                    emit.op(Word.of(i == first.length - 1 ? comparison : comparison.unsigned()), first[i], second[i]);
            result = emit.select(emit.op(Word.EQ, first[i], second[i]), result, order);
        }
        return result;
    }

    /** Extends or truncates, where either width or both may be wide. */
    int[] resize(Term integer, int to, boolean isSigned) {
        if (to <= LIMB) {
            return new int[] {integers.resize(integer.value(), Math.min(integer.bits(), LIMB), to, isSigned)};
        }
        int[] limbs = Arrays.copyOf(integer.parts(), Math.ceilDiv(to, LIMB));
        int last = integer.parts().length - 1;
        if (to > integer.bits()) {
            int topBits = integer.bits() - last * LIMB;
            limbs[last] = last == 0
                    ? integers.resize(limbs[0], topBits, LIMB, isSigned)
                    : integers.extendLimb(limbs[last], topBits, isSigned);
            if (last + 1 < limbs.length) {
                int fill = isSigned ? emit.withConstant(Word.SHR_S, limbs[last], LIMB - 1) : emit.i64(0);
                Arrays.fill(limbs, last + 1, limbs.length, fill);
            }
        }
        return limbs;
    }
}
