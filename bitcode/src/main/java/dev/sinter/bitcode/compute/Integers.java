package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;

/** Arithmetic on integers of up to 64 bits, each of which is one value. */
final class Integers {
    /** A shift reads no more than the low six bits of its count. */
    private static final int COUNT_BITS = 6;

    private final Emitter emit;
    private final Extensions extensions;

    Integers(Emitter emit, Extensions extensions) {
        this.emit = emit;
        this.extensions = extensions;
    }

    int binary(Op op, int flags, int bits, int left, int right) {
        if (bits == Integer.SIZE || bits == Long.SIZE) {
            return emit.op(Word.of(op), left, right);
        }
        if (bits == 1) {
            return onBooleans(op, left, right);
        }
        int count = op.isShift() && bits < COUNT_BITS ? extensions.extend(right, bits, false) : right;
        return switch (op) {
            case UDIV, UREM, SDIV, SREM, LSHR, ASHR -> {
                boolean isSigned = op == Op.SDIV || op == Op.SREM || op == Op.ASHR;
                int second = op.isShift() ? count : extensions.extend(right, bits, isSigned);
                int result = emit.op(Word.of(op), extensions.extend(left, bits, isSigned), second);
                yield extensions.note(result, bits, isSigned);
            }
            case AND, OR, XOR -> bitwise(op, bits, left, right);
            default -> wrapping(op, flags, bits, left, count);
        };
    }

    private int onBooleans(Op op, int left, int right) {
        return switch (op) {
            case AND, MUL -> emit.op(Word.AND, left, right);
            case OR -> emit.op(Word.OR, left, right);
            case XOR, ADD, SUB ->
                emit.isConstant(right) && emit.body().immediate(right) == 1
                        ? emit.op(Word.EQZ, left)
                        : emit.op(Word.XOR, left, right);
            case UREM, SREM -> emit.i32(0);
            // The only divisor is 1, and the only count 0.
            default -> left;
        };
    }

    private int bitwise(Op op, int bits, int left, int right) {
        int result = emit.op(Word.of(op), left, right);
        boolean clears =
                op == Op.AND && (extensions.isExtended(left, bits, false) || extensions.isExtended(right, bits, false));
        return extensions.inherit(clears ? extensions.note(result, bits, false) : result, bits, left, right);
    }

    /** A result that does not wrap is as extended as its operands. Otherwise a constant is shorter with its sign. */
    private int wrapping(Op op, int flags, int bits, int left, int right) {
        boolean staysUnsigned = (flags & Instruction.NO_UNSIGNED_WRAP) != 0 && areFree(bits, left, right, false);
        boolean staysSigned = (flags & Instruction.NO_SIGNED_WRAP) != 0 && areFree(bits, left, right, true);
        if (staysUnsigned || staysSigned) {
            int first = extensions.extend(left, bits, !staysUnsigned);
            int second = op == Op.SHL ? right : extensions.extend(right, bits, !staysUnsigned);
            return extensions.note(emit.op(Word.of(op), first, second), bits, !staysUnsigned);
        }
        return emit.op(
                Word.of(op),
                left,
                emit.isConstant(right) && op != Op.SHL ? extensions.extend(right, bits, true) : right);
    }

    private boolean areFree(int bits, int left, int right, boolean isSigned) {
        return extensions.isFree(left, bits, isSigned) && extensions.isFree(right, bits, isSigned);
    }

    /** Extending both with their signs keeps their order without signs too. */
    int compare(Comparison comparison, int bits, int left, int right) {
        boolean isSigned =
                comparison.isSigned() || (!areFree(bits, left, right, false) && areFree(bits, left, right, true));
        int first = extend(left, bits, isSigned);
        int second = extend(right, bits, isSigned);
        return comparison == Comparison.EQ && Constants.isZero(emit.body(), second)
                ? emit.op(Word.EQZ, first)
                : emit.op(Word.of(comparison), first, second);
    }

    /** The integer in all the bits of its value. */
    int extend(int value, int bits, boolean isSigned) {
        if (bits > 1) {
            return extensions.extend(value, bits, isSigned);
        }
        return isSigned ? emit.op(Word.SUB, emit.i32(0), value) : value;
    }

    int resize(int value, int from, int to, boolean isSigned) {
        if (to <= from) {
            int low = from > Integer.SIZE && to <= Integer.SIZE ? wrap(value) : value;
            return to == 1 && from > 1 ? extensions.force(low, 1, false) : low;
        }
        int extended = extensions.note(extend(value, from, isSigned), from, isSigned);
        if (from > Integer.SIZE || to <= Integer.SIZE) {
            return extended;
        }
        if (emit.isConstant(extended)) {
            return emit.i64(Extensions.extend(emit.body().immediate(extended), Integer.SIZE, isSigned));
        }
        return extensions.note(
                emit.op(isSigned ? Opcode.I64_EXTEND_I32_S : Opcode.I64_EXTEND_I32_U, extended), from, isSigned);
    }

    private int wrap(int value) {
        return emit.isConstant(value) ? emit.i32(emit.body().immediate(value)) : emit.op(Opcode.I32_WRAP_I64, value);
    }

    int extendLimb(int limb, int bits, boolean isSigned) {
        return extensions.extend(limb, bits, isSigned);
    }
}
