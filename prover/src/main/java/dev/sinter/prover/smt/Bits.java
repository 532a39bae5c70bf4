package dev.sinter.prover.smt;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** A bit vector in a {@link Formula}. Bit 0 is the least significant. */
public record Bits(Formula formula, String text, int width) {
    static String sort(int width) {
        return "(_ BitVec " + width + ")";
    }

    /** Joins parts, the least significant first. */
    public static Bits join(List<Bits> parts) {
        return parts.stream()
                .reduce((low, high) -> low.formula.bits(low.width + high.width, "concat", high, low))
                .orElseThrow();
    }

    boolean isLiteral() {
        return text.startsWith(Formula.LITERAL);
    }

    /** A literal's value, unsigned. */
    BigInteger value() {
        return new BigInteger(text.substring(Formula.LITERAL.length(), text.lastIndexOf(' ')));
    }

    /** A number of this width. */
    public Bits literal(long value) {
        return formula.literal(value, width);
    }

    /** The top bit alone, at this width. */
    public Bits signBit() {
        return formula.literal(BigInteger.ONE.shiftLeft(width - 1), width);
    }

    /** The result of one of SMT-LIB's functions from this width to this width, such as {@code bvadd}. */
    public Bits apply(String function, Bits other) {
        return formula.bits(width, function, this, other);
    }

    /** Whether one of SMT-LIB's relations holds, such as {@code bvult}. */
    public Condition test(String relation, Bits other) {
        return formula.condition(relation, this, other);
    }

    public Bits and(Bits other) {
        return apply("bvand", other);
    }

    public Bits or(Bits other) {
        return apply("bvor", other);
    }

    public Bits xor(Bits other) {
        return apply("bvxor", other);
    }

    public Bits not() {
        return formula.bits(width, "bvnot", this);
    }

    public Bits add(Bits other) {
        return apply("bvadd", other);
    }

    public Bits multiply(Bits other) {
        return apply("bvmul", other);
    }

    public Bits negate() {
        return formula.bits(width, "bvneg", this);
    }

    public Condition is(Bits other) {
        return test("=", other);
    }

    public Condition is(long value) {
        return is(literal(value));
    }

    /** The condition that this has a value. It adds no term, so it can be put to a solver that has the formula already. */
    public String pin(BigInteger value) {
        return "(= " + this + " " + formula.literal(value, width) + ")";
    }

    public Condition isSet(int bit) {
        return slice(bit, 1).is(1);
    }

    public Condition isNegative() {
        return test("bvslt", literal(0));
    }

    public Bits slice(int lowest, int count) {
        if (isLiteral()) {
            return formula.literal(value().shiftRight(lowest), count);
        }
        return count == width
                ? this
                : formula.bits(count, "(_ extract " + (lowest + count - 1) + " " + lowest + ")", this);
    }

    /** The low bits, or all of them extended. */
    public Bits resize(int newWidth, boolean signed) {
        if (newWidth <= width) {
            return slice(0, newWidth);
        }
        if (isLiteral() && !signed) {
            return formula.literal(value(), newWidth);
        }
        return formula.bits(newWidth, "(_ " + (signed ? "sign" : "zero") + "_extend " + (newWidth - width) + ")", this);
    }

    /** Some wider bits, with these in the place of their lowest. */
    public Bits over(Bits old) {
        return width == old.width ? this : join(List.of(this, old.slice(width, old.width - width)));
    }

    /** The parts of one width, the least significant first. */
    public List<Bits> lanes(int laneWidth) {
        return IntStream.range(0, width / laneWidth)
                .mapToObj(lane -> slice(lane * laneWidth, laneWidth))
                .toList();
    }

    @Override
    public String toString() {
        return text;
    }
}
