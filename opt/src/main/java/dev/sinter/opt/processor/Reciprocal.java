package dev.sinter.opt.processor;

import java.math.BigInteger;

/**
 * A fraction {@code multiplier / 2^shift} so little above {@code 1 / divisor} that the product with any dividend in range
 * rounds down to the quotient. After Granlund and Montgomery, that is so if the excess, times the largest dividend, is at
 * most {@code 1 / divisor}.
 *
 * @param multiplier the low 64 bits of the multiplier
 * @param bits how many bits the multiplier has: at most one more than the dividend or than the least shift
 */
record Reciprocal(long multiplier, int bits, int shift) {
    /** The least such fraction for dividends up to {@code 2^precision}. The divisor is positive and no power of two. */
    static Reciprocal of(long divisor, int precision, int leastShift) {
        BigInteger exact = BigInteger.valueOf(divisor);
        for (int shift = leastShift; ; shift++) {
            BigInteger[] division = BigInteger.ONE.shiftLeft(shift).divideAndRemainder(exact);
            BigInteger excess = exact.subtract(division[1]);
            if (excess.compareTo(BigInteger.ONE.shiftLeft(shift - precision)) <= 0) {
                BigInteger multiplier = division[0].add(BigInteger.ONE);
                return new Reciprocal(multiplier.longValue(), multiplier.bitLength(), shift);
            }
        }
    }
}
