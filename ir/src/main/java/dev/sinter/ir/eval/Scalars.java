package dev.sinter.ir.eval;

import dev.sinter.wasm.code.Opcode;

/**
 * The operations on scalars. Sign extension keeps both the signed and the unsigned order of 32-bit values and commutes
 * with bitwise operations, so many rows serve both widths.
 */
final class Scalars {
    private Scalars() {}

    static long evaluate(Opcode opcode, long a, long b) {
        int x = (int) a;
        int y = (int) b;
        return switch (opcode) {
            case I32_EQZ, I64_EQZ -> bit(a == 0);
            case I32_EQ, I64_EQ -> bit(a == b);
            case I32_NE, I64_NE -> bit(a != b);
            case I32_LT_S, I64_LT_S -> bit(a < b);
            case I32_GT_S, I64_GT_S -> bit(a > b);
            case I32_LE_S, I64_LE_S -> bit(a <= b);
            case I32_GE_S, I64_GE_S -> bit(a >= b);
            case I32_LT_U, I64_LT_U -> bit(Long.compareUnsigned(a, b) < 0);
            case I32_GT_U, I64_GT_U -> bit(Long.compareUnsigned(a, b) > 0);
            case I32_LE_U, I64_LE_U -> bit(Long.compareUnsigned(a, b) <= 0);
            case I32_GE_U, I64_GE_U -> bit(Long.compareUnsigned(a, b) >= 0);
            case I32_AND, I64_AND -> a & b;
            case I32_OR, I64_OR -> a | b;
            case I32_XOR, I64_XOR -> a ^ b;
            case I32_REM_S, I64_REM_S -> a % divisor(b);
            case I32_EXTEND8_S, I64_EXTEND8_S -> (byte) a;
            case I32_EXTEND16_S, I64_EXTEND16_S -> (short) a;
            case I32_WRAP_I64, I64_EXTEND32_S, I64_EXTEND_I32_S -> x;
            case I64_EXTEND_I32_U -> Integer.toUnsignedLong(x);
            case I32_REINTERPRET_F32, I64_REINTERPRET_F64, F32_REINTERPRET_I32, F64_REINTERPRET_I64 -> a;

            case I32_CLZ -> Integer.numberOfLeadingZeros(x);
            case I32_CTZ -> Integer.numberOfTrailingZeros(x);
            case I32_POPCNT -> Integer.bitCount(x);
            case I32_BYTE_SWAP -> Integer.reverseBytes(x);
            case I32_ADD -> (int) (a + b);
            case I32_SUB -> (int) (a - b);
            case I32_MUL -> (int) (a * b);
            case I32_DIV_S -> quotient(a, b, Integer.MIN_VALUE);
            case I32_DIV_U -> Integer.divideUnsigned(x, (int) divisor(b));
            case I32_REM_U -> Integer.remainderUnsigned(x, (int) divisor(b));
            case I32_SHL -> (int) (a << (y & 31));
            case I32_SHR_S -> a >> (y & 31);
            case I32_SHR_U -> (int) (Integer.toUnsignedLong(x) >>> (y & 31));
            case I32_ROTL -> Integer.rotateLeft(x, y);
            case I32_ROTR -> Integer.rotateRight(x, y);

            case I64_CLZ -> Long.numberOfLeadingZeros(a);
            case I64_CTZ -> Long.numberOfTrailingZeros(a);
            case I64_POPCNT -> Long.bitCount(a);
            case I64_ADD -> a + b;
            case I64_SUB -> a - b;
            case I64_MUL -> a * b;
            case I64_BYTE_SWAP -> Long.reverseBytes(a);
            case I64_MUL_HIGH_S -> Math.multiplyHigh(a, b);
            case I64_MUL_HIGH_U -> Math.unsignedMultiplyHigh(a, b);
            case I64_DIV_S -> quotient(a, b, Long.MIN_VALUE);
            case I64_DIV_U -> Long.divideUnsigned(a, divisor(b));
            case I64_REM_U -> Long.remainderUnsigned(a, divisor(b));
            case I64_SHL -> a << y;
            case I64_SHR_S -> a >> y;
            case I64_SHR_U -> a >>> y;
            case I64_ROTL -> Long.rotateLeft(a, y);
            case I64_ROTR -> Long.rotateRight(a, y);
            default -> onSingles(opcode, a, b);
        };
    }

    private static long onSingles(Opcode opcode, long a, long b) {
        float x = Float.intBitsToFloat((int) a);
        float y = Float.intBitsToFloat((int) b);
        return switch (opcode) {
            case F32_EQ -> bit(x == y);
            case F32_NE -> bit(x != y);
            case F32_LT -> bit(x < y);
            case F32_GT -> bit(x > y);
            case F32_LE -> bit(x <= y);
            case F32_GE -> bit(x >= y);
            case F32_ABS -> a & Integer.MAX_VALUE;
            case F32_NEG -> a ^ Integer.MIN_VALUE;
            case F32_COPYSIGN -> (a & Integer.MAX_VALUE) | (b & Integer.MIN_VALUE);
            case F32_CEIL -> singleBits((float) Math.ceil(x));
            case F32_FLOOR -> singleBits((float) Math.floor(x));
            case F32_TRUNC -> singleBits((float) towardZero(x));
            case F32_NEAREST -> singleBits((float) Math.rint(x));
            // A double has more than twice a float's precision, so rounding twice gives the same square root.
            case F32_SQRT -> singleBits((float) Math.sqrt(x));
            case F32_ADD -> singleBits(x + y);
            case F32_SUB -> singleBits(x - y);
            case F32_MUL -> singleBits(x * y);
            case F32_DIV -> singleBits(x / y);
            case F32_MIN -> singleBits(Math.min(x, y));
            case F32_MAX -> singleBits(Math.max(x, y));
            case F64_PROMOTE_F32 -> doubleBits(x);
            case I32_TRUNC_F32_S,
                    I32_TRUNC_F32_U,
                    I64_TRUNC_F32_S,
                    I64_TRUNC_F32_U,
                    I32_TRUNC_SAT_F32_S,
                    I32_TRUNC_SAT_F32_U,
                    I64_TRUNC_SAT_F32_S,
                    I64_TRUNC_SAT_F32_U -> toInteger(opcode, x);
            default -> onDoubles(opcode, a, b);
        };
    }

    private static long onDoubles(Opcode opcode, long a, long b) {
        double x = Double.longBitsToDouble(a);
        double y = Double.longBitsToDouble(b);
        return switch (opcode) {
            case F64_EQ -> bit(x == y);
            case F64_NE -> bit(x != y);
            case F64_LT -> bit(x < y);
            case F64_GT -> bit(x > y);
            case F64_LE -> bit(x <= y);
            case F64_GE -> bit(x >= y);
            case F64_ABS -> a & Long.MAX_VALUE;
            case F64_NEG -> a ^ Long.MIN_VALUE;
            case F64_COPYSIGN -> (a & Long.MAX_VALUE) | (b & Long.MIN_VALUE);
            case F64_CEIL -> doubleBits(Math.ceil(x));
            case F64_FLOOR -> doubleBits(Math.floor(x));
            case F64_TRUNC -> doubleBits(towardZero(x));
            case F64_NEAREST -> doubleBits(Math.rint(x));
            case F64_SQRT -> doubleBits(Math.sqrt(x));
            case F64_ADD -> doubleBits(x + y);
            case F64_SUB -> doubleBits(x - y);
            case F64_MUL -> doubleBits(x * y);
            case F64_DIV -> doubleBits(x / y);
            case F64_MIN -> doubleBits(Math.min(x, y));
            case F64_MAX -> doubleBits(Math.max(x, y));
            case F32_DEMOTE_F64 -> singleBits((float) x);
            case I32_TRUNC_F64_S,
                    I32_TRUNC_F64_U,
                    I64_TRUNC_F64_S,
                    I64_TRUNC_F64_U,
                    I32_TRUNC_SAT_F64_S,
                    I32_TRUNC_SAT_F64_U,
                    I64_TRUNC_SAT_F64_S,
                    I64_TRUNC_SAT_F64_U -> toInteger(opcode, x);
            default -> toFloat(opcode, a);
        };
    }

    private static long toFloat(Opcode opcode, long a) {
        // Half of a large unsigned value, with the lost bit kept as a sticky one so that it rounds the same way.
        long half = (a >>> 1) | (a & 1);
        return switch (opcode) {
            case F32_CONVERT_I32_S, F32_CONVERT_I64_S -> singleBits((float) a);
            case F32_CONVERT_I32_U -> singleBits((float) Integer.toUnsignedLong((int) a));
            case F32_CONVERT_I64_U -> singleBits(a >= 0 ? (float) a : 2 * (float) half);
            case F64_CONVERT_I32_S, F64_CONVERT_I64_S -> doubleBits((double) a);
            case F64_CONVERT_I32_U -> doubleBits((double) Integer.toUnsignedLong((int) a));
            case F64_CONVERT_I64_U -> doubleBits(a >= 0 ? (double) a : 2 * (double) half);
            default -> throw new IllegalArgumentException(opcode + " is no operation on scalars");
        };
    }

    /** Java's casts saturate and take NaN to zero, as the saturating conversions do. */
    private static long toInteger(Opcode opcode, double x) {
        return switch (opcode) {
            case I32_TRUNC_F32_S, I32_TRUNC_F64_S -> (int) within(x, -0x1p31, 0x1p31);
            case I32_TRUNC_F32_U, I32_TRUNC_F64_U -> (int) (long) within(x, 0, 0x1p32);
            case I64_TRUNC_F32_S, I64_TRUNC_F64_S -> (long) within(x, -0x1p63, 0x1p63);
            case I64_TRUNC_F32_U, I64_TRUNC_F64_U -> toUnsigned(within(x, 0, 0x1p64));
            case I32_TRUNC_SAT_F32_S, I32_TRUNC_SAT_F64_S -> (int) x;
            case I32_TRUNC_SAT_F32_U, I32_TRUNC_SAT_F64_U -> (int) Math.clamp((long) x, 0, 0xffff_ffffL);
            case I64_TRUNC_SAT_F32_S, I64_TRUNC_SAT_F64_S -> (long) x;
            case I64_TRUNC_SAT_F32_U, I64_TRUNC_SAT_F64_U -> toUnsigned(x);
            default -> throw new IllegalArgumentException(opcode + " is no conversion to an integer");
        };
    }

    private static long toUnsigned(double x) {
        return x >= 0x1p63 ? (long) (x - 0x1p63) | Long.MIN_VALUE : Math.max(0, (long) x);
    }

    /** The whole part of {@code x}, which must be at least {@code least} and below {@code limit}. */
    private static double within(double x, double least, double limit) {
        if (Double.isNaN(x)) {
            throw new Trap(Trap.Kind.INVALID_CONVERSION);
        }
        double whole = towardZero(x);
        if (whole < least || whole >= limit) {
            throw new Trap(Trap.Kind.INTEGER_OVERFLOW);
        }
        return whole;
    }

    private static double towardZero(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }

    private static long quotient(long a, long b, long least) {
        if (a == least && b == -1) {
            throw new Trap(Trap.Kind.INTEGER_OVERFLOW);
        }
        return a / divisor(b);
    }

    private static long divisor(long b) {
        if (b == 0) {
            throw new Trap(Trap.Kind.DIVISION_BY_ZERO);
        }
        return b;
    }

    private static long bit(boolean condition) {
        return condition ? 1 : 0;
    }

    /** The bits of a result, with every NaN made canonical. */
    private static long singleBits(float x) {
        return Float.floatToIntBits(x);
    }

    private static long doubleBits(double x) {
        return Double.doubleToLongBits(x);
    }
}
