package dev.sinter.bitcode.llvm;

import java.math.BigInteger;

/** A value that is known before the program runs. A constant expression is an {@link Instruction} in no block. */
public sealed interface Constant extends Value {
    /** An integer or float, as the unsigned number that its bits make. A block's address is its number. */
    record Bits(Type type, BigInteger bits) implements Constant {
        public static Bits of(Type type, long value) {
            return of(type, BigInteger.valueOf(value));
        }

        /** Takes the low bits of the value. */
        public static Bits of(Type type, BigInteger value) {
            boolean fits = value.signum() >= 0 && value.bitLength() <= type.bits();
            return new Bits(
                    type,
                    fits
                            ? value
                            : value.and(BigInteger.ONE.shiftLeft(type.bits()).subtract(BigInteger.ONE)));
        }

        /** The low 64 bits, with the sign extended. */
        public long signed() {
            int unused = Math.max(Long.SIZE - type.bits(), 0);
            return bits.longValue() << unused >> unused;
        }

        public long unsigned() {
            return bits.longValue();
        }
    }

    /** A vector or aggregate of zeros. */
    record Zeros(Type type) implements Constant {}

    /** {@code undef} or {@code poison}. */
    record Undefined(Type type) implements Constant {}

    /** An array or vector of plain numbers, as it is in memory. */
    record Data(Type type, byte[] bytes) implements Constant {}

    record Aggregate(Type type, Value[] members) implements Constant {}

    /** What a call of inline assembly has for its callee. */
    record Assembly(Type type, String text, String constraints) implements Constant {}

    static Constant zero(Type type) {
        return type.isInteger() || type.isFloat() ? new Bits(type, BigInteger.ZERO) : new Zeros(type);
    }

    /** An element or field of a vector or aggregate. */
    default Value member(int index) {
        Type member = type().member(index);
        if (this instanceof Aggregate aggregate) {
            return aggregate.members[index];
        }
        if (this instanceof Data data) {
            long bits = 0;
            for (int i = member.storedBytes() - 1; i >= 0; i--) {
                bits = bits << Byte.SIZE | (data.bytes[index * member.storedBytes() + i] & 0xff);
            }
            return Bits.of(member, bits);
        }
        return this instanceof Undefined ? new Undefined(member) : zero(member);
    }
}
