package dev.sinter.opt.processor;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.flow.Arithmetic;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;

/**
 * Replaces division and remainder by a constant with multiplication by its {@link Reciprocal}. The divisors with which
 * an operation can trap, 0 and a signed -1, stay.
 */
public final class ConstantDivision {
    private final Arithmetic make;
    private final int dividend;
    private final int width;

    private ConstantDivision(Body body, int division) {
        make = new Arithmetic(body, division);
        dividend = body.operand(division, 0);
        width = body.type(division) == ValueType.I32 ? Integer.SIZE : Long.SIZE;
    }

    public static void run(Body body) {
        Substitution substitution = null;
        // This runs at -O1 too, where a walk over the blocks would cost more than a look at each value.
        for (int value = 0, count = body.valueCount(); value < count; value++) {
            int replacement = body.opcode(value).traits() == Traits.TRAPS ? replace(body, value) : Body.NONE;
            if (replacement != Body.NONE) {
                substitution = substitution == null ? new Substitution(body) : substitution;
                substitution.replace(value, replacement);
                body.remove(value);
            }
        }
        if (substitution != null) {
            substitution.apply();
        }
    }

    private static int replace(Body body, int value) {
        return switch (body.opcode(value)) {
            case I32_DIV_S, I64_DIV_S -> replace(body, value, true, false);
            case I32_DIV_U, I64_DIV_U -> replace(body, value, false, false);
            case I32_REM_S, I64_REM_S -> replace(body, value, true, true);
            case I32_REM_U, I64_REM_U -> replace(body, value, false, true);
            default -> Body.NONE;
        };
    }

    private static int replace(Body body, int division, boolean isSigned, boolean isRemainder) {
        if (body.block(division) == Body.NONE || !Constants.isInteger(body, body.operand(division, 1))) {
            return Body.NONE;
        }
        long divisor = body.immediate(body.operand(division, 1));
        if (divisor == 0 || (isSigned && divisor == -1)) {
            return Body.NONE;
        }
        ConstantDivision pass = new ConstantDivision(body, division);
        if (isSigned) {
            return isRemainder ? pass.signedRemainder(Math.abs(divisor)) : pass.signedQuotient(divisor);
        }
        long unsigned = pass.width == Integer.SIZE ? Integer.toUnsignedLong((int) divisor) : divisor;
        int quotient = pass.unsignedQuotient(unsigned);
        return isRemainder ? pass.remainder(quotient, unsigned) : quotient;
    }

    private int remainder(int quotient, long divisor) {
        return make.subtract(dividend, make.multiply(quotient, divisor));
    }

    private int signedRemainder(long magnitude) {
        return remainder(quotientByMagnitude(magnitude), magnitude);
    }

    private int signedQuotient(long divisor) {
        int quotient = quotientByMagnitude(Math.abs(divisor));
        return divisor > 0 ? quotient : make.subtract(make.like(dividend, 0), quotient);
    }

    /** A shift rounds down, so a negative dividend needs a correction to round towards zero. The divisor is unsigned. */
    private int quotientByMagnitude(long magnitude) {
        if (magnitude == 1) {
            return dividend;
        }
        if (Long.bitCount(magnitude) == 1) {
            int power = Long.numberOfTrailingZeros(magnitude);
            int bias = make.shiftUnsigned(make.shiftSigned(dividend, power - 1), width - power);
            return make.shiftSigned(make.add(dividend, bias), power);
        }
        Reciprocal reciprocal = Reciprocal.of(magnitude, width - 1, width);
        int floor = width == Integer.SIZE ? narrowSignedFloor(reciprocal) : wideSignedFloor(reciprocal);
        return make.subtract(floor, make.shiftSigned(dividend, width - 1));
    }

    private int narrowSignedFloor(Reciprocal reciprocal) {
        int product = make.multiply(make.apply(Opcode.I64_EXTEND_I32_S, dividend), reciprocal.multiplier());
        return make.apply(Opcode.I32_WRAP_I64, make.shiftSigned(product, reciprocal.shift()));
    }

    /** A multiplier of 64 bits reads as 2^64 too small, which leaves the high half one dividend short. */
    private int wideSignedFloor(Reciprocal reciprocal) {
        int high = high(Opcode.I64_MUL_HIGH_S, dividend, reciprocal);
        int whole = reciprocal.bits() == Long.SIZE ? make.add(high, dividend) : high;
        return make.shiftSigned(whole, reciprocal.shift() - Long.SIZE);
    }

    private int unsignedQuotient(long divisor) {
        if (Long.bitCount(divisor) == 1) {
            return make.shiftUnsigned(dividend, Long.numberOfTrailingZeros(divisor));
        }
        if (divisor < 0) {
            int isReached = make.apply(Opcode.I64_GE_U, dividend, make.like(dividend, divisor));
            return make.apply(Opcode.I64_EXTEND_I32_U, isReached);
        }
        return width == Integer.SIZE ? narrowUnsignedQuotient(divisor) : wideUnsignedQuotient(divisor);
    }

    /** A product that might not fit 64 bits gives way to the high half of one with a 64-bit reciprocal. */
    private int narrowUnsignedQuotient(long divisor) {
        Reciprocal reciprocal = Reciprocal.of(divisor, width, width);
        int wide = make.apply(Opcode.I64_EXTEND_I32_U, dividend);
        int quotient = reciprocal.bits() <= Integer.SIZE
                ? make.shiftUnsigned(make.multiply(wide, reciprocal.multiplier()), reciprocal.shift())
                : high(Opcode.I64_MUL_HIGH_U, wide, Reciprocal.of(divisor, width, Long.SIZE));
        return make.apply(Opcode.I32_WRAP_I64, quotient);
    }

    private int wideUnsignedQuotient(long divisor) {
        Reciprocal reciprocal = Reciprocal.of(divisor, width, width);
        // Shifting an even divisor's twos out of the dividend first saves a multiplier's 65th bit.
        int twos = reciprocal.bits() > Long.SIZE ? Long.numberOfTrailingZeros(divisor) : 0;
        if (twos > 0) {
            reciprocal = Reciprocal.of(divisor >> twos, width - twos, width);
        }
        int high = high(Opcode.I64_MUL_HIGH_U, make.shiftUnsigned(dividend, twos), reciprocal);
        if (reciprocal.bits() <= Long.SIZE) {
            return make.shiftUnsigned(high, reciprocal.shift() - Long.SIZE);
        }
        // The 65th bit adds the dividend to the high half; this is half that sum, without the overflow.
        int mean = make.add(make.shiftUnsigned(make.subtract(dividend, high), 1), high);
        return make.shiftUnsigned(mean, reciprocal.shift() - Long.SIZE - 1);
    }

    private int high(Opcode multiplication, int value, Reciprocal reciprocal) {
        return make.apply(multiplication, value, make.like(value, reciprocal.multiplier()));
    }
}
