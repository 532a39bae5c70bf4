package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import java.math.BigInteger;

/** Tests which class a float is in. Without its sign, each class is a range of the integers that its bits make. */
final class FloatClasses {
    // The bit of LLVM's mask for each class in rising order: zero, subnormal, normal, infinite, and the two NaNs.
    private static final int[] POSITIVE = {6, 7, 8, 9, 0, 1};
    private static final int[] NEGATIVE = {5, 4, 3, 2, 0, 1};

    private final Operations operations;

    FloatClasses(Operations operations) {
        this.operations = operations;
    }

    Term test(Term value, int mask) {
        BigInteger[] bounds = bounds(value.bits());
        BigInteger sign = bounds[bounds.length - 1];
        Term bits = operations.bitsOf(value);
        int positive = classes(mask, POSITIVE);
        int negative = classes(mask, NEGATIVE);
        if (positive == negative) {
            Term magnitude =
                    operations.binary(Op.AND, bits, operations.constant(bits.type(), sign.subtract(BigInteger.ONE)));
            return isInAny(magnitude, positive, bounds, BigInteger.ZERO);
        }
        return operations.binary(
                Op.OR, isInAny(bits, positive, bounds, BigInteger.ZERO), isInAny(bits, negative, bounds, sign));
    }

    private static int classes(int mask, int[] positions) {
        int classes = 0;
        for (int i = 0; i < positions.length; i++) {
            classes |= (mask >> positions[i] & 1) << i;
        }
        return classes;
    }

    /** Where each class starts, and where the last ends. */
    private static BigInteger[] bounds(int bits) {
        int fraction = switch (bits) {
            case Short.SIZE -> 10;
            case Float.SIZE -> 23;
            case Double.SIZE -> 52;
            default -> 112;
        };
        BigInteger normal = BigInteger.ONE.shiftLeft(fraction);
        BigInteger sign = BigInteger.ONE.shiftLeft(bits - 1);
        BigInteger infinite = sign.subtract(normal);
        return new BigInteger[] {
            BigInteger.ZERO, BigInteger.ONE, normal, infinite, infinite.setBit(0), infinite.setBit(fraction - 1), sign
        };
    }

    private Term isInAny(Term bits, int classes, BigInteger[] bounds, BigInteger sign) {
        Term result = operations.constant(bits.type().withScalar(Type.BOOLEAN), 0);
        for (int left = classes; left != 0; left &= left + Integer.lowestOneBit(left)) {
            BigInteger start = bounds[Integer.numberOfTrailingZeros(left)];
            BigInteger end = bounds[Integer.numberOfTrailingZeros(left + Integer.lowestOneBit(left))];
            Term distance = operations.binary(Op.SUB, bits, operations.constant(bits.type(), start.add(sign)));
            result = operations.binary(
                    Op.OR,
                    operations.compare(Comparison.ULT, distance, operations.constant(bits.type(), end.subtract(start))),
                    result);
        }
        return result;
    }
}
