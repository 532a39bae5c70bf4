package dev.sinter.x64.expand;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/**
 * Checks that a float has an integer to be truncated to: that it lies strictly between two bounds.
 *
 * <p>LLVM branches around each truncation by a test of its own, which then makes the checks needless.
 */
final class Truncation {
    /** How many operations deep a branch's condition is searched for comparisons. */
    private static final int MAX_DEPTH = 3;

    private final Builder out;
    private final Body body;
    private final int operand;
    private final boolean isSingle;
    private final double lower;
    private final double upper;
    private boolean isAboveLower;
    private boolean isBelowUpper;

    private Truncation(Builder out, int instruction, boolean isSigned) {
        this.out = out;
        body = out.body();
        operand = body.operand(instruction, 0);
        isSingle = body.type(operand) == ValueType.F32;
        int bits = body.type(instruction) == ValueType.I32 ? Integer.SIZE : Long.SIZE;
        upper = Math.scalb(1.0, isSigned ? bits - 1 : bits);
        double belowLeast = isSingle ? Math.nextDown((float) -upper) : Math.nextDown(-upper);
        lower = isSigned ? Math.min(belowLeast, -upper - 1) : -1;
    }

    /** Writes the checks at the builder's position, and returns the instruction, which stays. */
    static int checkSigned(Builder out, int instruction) {
        return new Truncation(out, instruction, /* isSigned= */ true).check(instruction);
    }

    static int checkUnsigned(Builder out, int instruction) {
        return new Truncation(out, instruction, /* isSigned= */ false).check(instruction);
    }

    private int check(int instruction) {
        learnFromBranchTo(body.block(instruction));
        writeChecks();
        return instruction;
    }

    private void learnFromBranchTo(int block) {
        if (body.flow().predecessorCount(block) != 1) {
            return;
        }
        int source = body.flow().predecessor(block, 0);
        if (body.opcode(body.last(source)) == Opcode.BRANCH) {
            learn(body.operand(body.last(source), 0), body.successor(source, 0) == block, MAX_DEPTH);
        }
    }

    private void learn(int condition, boolean holds, int depth) {
        Opcode opcode = body.opcode(condition);
        if (depth > 0 && opcode == Opcode.I32_EQZ) {
            learn(body.operand(condition, 0), !holds, depth - 1);
        } else if (depth > 0 && holds && opcode == Opcode.I32_AND) {
            learn(body.operand(condition, 0), true, depth - 1);
            learn(body.operand(condition, 1), true, depth - 1);
        } else if (holds) {
            switch (opcode) {
                case F32_LT, F64_LT -> learnLess(body.operand(condition, 0), body.operand(condition, 1), true);
                case F32_GT, F64_GT -> learnLess(body.operand(condition, 1), body.operand(condition, 0), true);
                case F32_LE, F64_LE -> learnLess(body.operand(condition, 0), body.operand(condition, 1), false);
                case F32_GE, F64_GE -> learnLess(body.operand(condition, 1), body.operand(condition, 0), false);
                default -> {}
            }
        }
    }

    private void learnLess(int small, int large, boolean isStrict) {
        boolean isMagnitude =
                body.opcode(small) == (isSingle ? Opcode.F32_ABS : Opcode.F64_ABS) && body.operand(small, 0) == operand;
        if (small == operand || isMagnitude) {
            isBelowUpper |= isStrict ? number(large) <= upper : number(large) < upper;
            isAboveLower |= isMagnitude && -number(large) > lower;
        } else if (large == operand) {
            isAboveLower |= number(small) > lower;
        }
    }

    /** A NaN, with which every comparison fails, stands for a value that is not constant. */
    private double number(int value) {
        return switch (body.opcode(value)) {
            case F32_CONST -> Float.intBitsToFloat((int) body.immediate(value));
            case F64_CONST -> Double.longBitsToDouble(body.immediate(value));
            default -> Double.NaN;
        };
    }

    private void writeChecks() {
        if (!isAboveLower && !isBelowUpper) {
            out.trapIf(
                    out.compute(isSingle ? Opcode.F32_NE : Opcode.F64_NE, operand, operand),
                    Trap.Kind.INVALID_CONVERSION);
        }
        if (!isAboveLower) {
            overflowIf(isSingle ? Opcode.F32_LE : Opcode.F64_LE, lower);
        }
        if (!isBelowUpper) {
            overflowIf(isSingle ? Opcode.F32_GE : Opcode.F64_GE, upper);
        }
    }

    private void overflowIf(Opcode comparison, double bound) {
        long bits = isSingle ? Float.floatToRawIntBits((float) bound) : Double.doubleToRawLongBits(bound);
        out.trapIf(
                out.compute(comparison, operand, out.constant(body.type(operand), bits)), Trap.Kind.INTEGER_OVERFLOW);
    }
}
