package dev.sinter.prover.meaning;

import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Formula;
import java.util.Set;

/**
 * The operations on floats. SMT-LIB's floats have a single NaN, so they serve only to compare and to compute numbers;
 * signs and NaNs are handled on the bits.
 */
final class Floats {
    /** The operations that may make a NaN of their own. */
    static final Set<String> ARITHMETIC = Set.of(
            "add", "sub", "mul", "div", "min", "max", "sqrt", "ceil", "floor", "trunc", "nearest", "promote", "demote");

    private Floats() {}

    static Bits result(Mnemonic mnemonic, Bits a, Bits b, Bits wish) {
        Bits sign = a.signBit();
        return switch (mnemonic.verb()) {
            case "abs" -> a.and(sign.not());
            case "neg" -> a.xor(sign);
            case "copysign" -> a.and(sign.not()).or(b.and(sign));
            case "eq", "lt", "gt" -> compare(mnemonic.verb(), a, b).toBits(Integer.SIZE);
            case "le", "ge" -> compare(mnemonic.verb() + "q", a, b).toBits(Integer.SIZE);
            case "ne" -> compare("eq", a, b).not().toBits(Integer.SIZE);
            case "pmin" -> compare("lt", b, a).choose(b, a);
            case "pmax" -> compare("lt", a, b).choose(b, a);
            case "min", "max" -> isNan(a).or(isNan(b)).choose(nan(a, b, wish), extreme(mnemonic.has("min"), a, b));
            case "ceil", "floor", "trunc", "nearest" -> isNan(a).choose(nan(a, a, wish), whole(mnemonic.verb(), a));
            case "convert" -> {
                String function = conversion(mnemonic.isSigned() ? "to_fp" : "to_fp_unsigned", mnemonic.width());
                yield bits(a.formula(), mnemonic.width(), a.formula().term(sort(mnemonic.width()), function, "RNE", a));
            }
            default -> {
                String number = arithmetic(mnemonic, a, b);
                yield a.formula()
                        .condition("fp.isNaN", number)
                        .choose(nan(a, b, wish), bits(a.formula(), mnemonic.width(), number));
            }
        };
    }

    private static String arithmetic(Mnemonic mnemonic, Bits a, Bits b) {
        Formula formula = a.formula();
        String sort = sort(mnemonic.width());
        return switch (mnemonic.verb()) {
            case "add", "sub", "mul", "div" -> formula.term(sort, "fp." + mnemonic.verb(), "RNE", number(a), number(b));
            case "sqrt" -> formula.term(sort, "fp.sqrt", "RNE", number(a));
            case "promote", "demote" -> formula.term(sort, conversion("to_fp", mnemonic.width()), "RNE", number(a));
            default -> throw mnemonic.unknown();
        };
    }

    /** Of two equal numbers that differ, both are zeros, and the negative one is the lesser. */
    private static Bits extreme(boolean least, Bits a, Bits b) {
        return compare("eq", a, b)
                .choose(
                        least ? a.or(b) : a.and(b),
                        compare(least ? "lt" : "gt", a, b).choose(a, b));
    }

    /**
     * The NaN that arithmetic on these operands gives. It has either sign and is quiet. The rest of its payload is zero,
     * unless an operand is a NaN that is not canonical.
     */
    private static Bits nan(Bits a, Bits b, Bits wish) {
        Condition anyPayload = isUncanonicalNan(a).or(isUncanonicalNan(b));
        return anyPayload.choose(wish, wish.and(wish.signBit())).or(canonicalNan(wish));
    }

    private static Condition isUncanonicalNan(Bits a) {
        return isNan(a).and(a.and(a.signBit().not()).is(canonicalNan(a)).not());
    }

    private static Bits canonicalNan(Bits like) {
        return like.literal(
                like.width() == Float.SIZE ? Float.floatToIntBits(Float.NaN) : Double.doubleToLongBits(Double.NaN));
    }

    /** The whole part as an integer, saturated, and zero for a NaN. */
    static Bits truncate(Mnemonic mnemonic, Bits a) {
        boolean signed = mnemonic.isSigned();
        int width = mnemonic.width();
        Bits whole = a.formula().bits(width, "(_ fp.to_" + (signed ? "sbv " : "ubv ") + width + ")", "RTZ", number(a));
        Bits least = signed ? whole.signBit() : whole.literal(0);
        return fits(mnemonic, a)
                .choose(whole, isNan(a).choose(whole.literal(0), a.isNegative().choose(least, least.not())));
    }

    /** Whether the whole part is an integer of the type that the operation converts to. */
    static Condition fits(Mnemonic mnemonic, Bits a) {
        double limit = Math.scalb(1.0, mnemonic.isSigned() ? mnemonic.width() - 1 : mnemonic.width());
        Bits least = literal(a, mnemonic.isSigned() ? -limit : 0);
        return compare("geq", whole("trunc", a), least).and(compare("lt", a, literal(a, limit)));
    }

    private static Bits literal(Bits like, double value) {
        return like.literal(
                like.width() == Float.SIZE ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
    }

    /**
     * Rounds a number by adding to the bits below its point and then clearing them; a carry runs on into the exponent.
     * The circuit for SMT-LIB's {@code fp.roundToIntegral} is many times larger, and a test proves the two equal.
     */
    private static Bits whole(String rounding, Bits a) {
        Bits sign = a.and(a.signBit());
        Bits size = a.xor(sign);
        Bits one = literal(a, 1);
        Condition goesOutward = switch (rounding) {
            case "ceil" -> a.isNegative().not();
            case "floor" -> a.isNegative();
            default -> a.formula().truth(false);
        };
        int fractionBits = (a.width() == Float.SIZE ? Float.PRECISION : Double.PRECISION) - 1;
        Bits exponent = size.apply("bvsub", one).apply("bvlshr", a.literal(fractionBits));
        Bits fraction = a.literal((1L << fractionBits) - 1).apply("bvlshr", exponent);
        Bits increment = goesOutward.choose(fraction, a.literal(0));
        Condition reachesOne = goesOutward.and(size.is(0).not());
        if (rounding.equals("nearest")) {
            Condition isOdd = a.and(fraction.add(a.literal(1))).is(0).not();
            increment = fraction.apply("bvlshr", a.literal(1))
                    .add(isOdd.toBits(a.width()))
                    .and(fraction);
            reachesOne = size.test("bvugt", literal(a, 0.5));
        }
        return size.test("bvult", one)
                .choose(reachesOne.choose(sign.or(one), sign), a.add(increment).and(fraction.not()));
    }

    private static Condition isNan(Bits a) {
        return a.formula().condition("fp.isNaN", number(a));
    }

    private static Condition compare(String relation, Bits a, Bits b) {
        return a.formula().condition("fp." + relation, number(a), number(b));
    }

    private static String number(Bits a) {
        return a.formula().term(sort(a.width()), conversion("to_fp", a.width()), a);
    }

    /** The bits of a number that is no NaN. */
    private static Bits bits(Formula formula, int width, String number) {
        return formula.bits(width, "fp.to_ieee_bv", number);
    }

    private static String sort(int width) {
        return "Float" + width;
    }

    private static String conversion(String function, int width) {
        return "(_ " + function + (width == Float.SIZE ? " 8 24)" : " 11 53)");
    }
}
