package dev.sinter.prover.meaning;

import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Split;

/** The operations on integers of any width, so on lanes as well. */
public final class Integers {
    private static final int Q15_FRACTION_BITS = 15;

    private Integers() {}

    static Bits result(Mnemonic mnemonic, Bits a, Bits b) {
        boolean signed = mnemonic.isSigned();
        String sign = signed ? "bvs" : "bvu";
        return switch (mnemonic.verb()) {
            case "eqz" -> a.is(0).toBits(Integer.SIZE);
            case "eq" -> a.is(b).toBits(Integer.SIZE);
            case "ne" -> a.is(b).not().toBits(Integer.SIZE);
            case "lt", "gt", "le", "ge" -> a.test(sign + mnemonic.verb(), b).toBits(Integer.SIZE);
            case "min" -> a.test(sign + "lt", b).choose(a, b);
            case "max" -> a.test(sign + "gt", b).choose(a, b);
            case "add", "sub" -> sum(mnemonic, a, b);
            case "mul" ->
                mnemonic.has("high")
                        ? doubled(a, signed).multiply(doubled(b, signed)).slice(a.width(), a.width())
                        : a.multiply(b);
            case "and", "or", "xor" -> a.apply("bv" + mnemonic.verb(), b);
            case "div", "rem" -> signed ? signedDivision(mnemonic, a, b) : a.apply(sign + mnemonic.verb(), b);
            case "not" -> a.not();
            case "andnot" -> a.and(b.not());
            case "neg" -> a.negate();
            case "abs" -> magnitude(a);
            case "avgr" ->
                doubled(a, false)
                        .add(doubled(b, false))
                        .add(doubled(a.literal(1), false))
                        .slice(1, a.width());
            case "q15mulr" -> fixedPointProduct(a, b);
            case "shl" -> a.apply("bvshl", distance(a, b));
            case "shr" -> a.apply(signed ? "bvashr" : "bvlshr", distance(a, b));
            case "rotl" -> rotate(a, b, true);
            case "rotr" -> rotate(a, b, false);
            case "clz", "ctz" -> countZeros(a, mnemonic.has("clz"));
            case "popcnt" -> countOnes(a);
            case "byte" -> swapBytes(a);
            case "wrap", "extend" -> a.resize(mnemonic.width(), signed);
            case "extend8" -> a.slice(0, Byte.SIZE).resize(a.width(), true);
            case "extend16" -> a.slice(0, Short.SIZE).resize(a.width(), true);
            case "extend32" -> a.slice(0, Integer.SIZE).resize(a.width(), true);
            default -> throw mnemonic.unknown();
        };
    }

    /** The value of half the width that is nearest to a signed one. */
    static Bits saturate(Bits wide, boolean signed) {
        int width = wide.width() / 2;
        Bits least = wide.literal(signed ? -1L << (width - 1) : 0);
        Bits greatest = wide.literal((1L << (signed ? width - 1 : width)) - 1);
        return wide.test("bvslt", least)
                .choose(least, wide.test("bvsgt", greatest).choose(greatest, wide))
                .slice(0, width);
    }

    public static Bits swapBytes(Bits a) {
        return Bits.join(a.lanes(Byte.SIZE).reversed());
    }

    private static Bits magnitude(Bits a) {
        return a.isNegative().choose(a.negate(), a);
    }

    /** Goes through the unsigned operation, which the solver knows to be a shift or a mask for a power of two. */
    private static Bits signedDivision(Mnemonic mnemonic, Bits a, Bits b) {
        Bits unsigned = magnitude(a).apply("bvu" + mnemonic.verb(), magnitude(b));
        Condition isNegative = mnemonic.has("div") ? a.isNegative().xor(b.isNegative()) : a.isNegative();
        return isNegative.choose(unsigned.negate(), unsigned);
    }

    private static Bits doubled(Bits a, boolean signed) {
        return a.resize(2 * a.width(), signed);
    }

    private static Bits sum(Mnemonic mnemonic, Bits a, Bits b) {
        String function = "bv" + mnemonic.verb();
        boolean signed = mnemonic.isSigned();
        return mnemonic.has("sat")
                ? saturate(doubled(a, signed).apply(function, doubled(b, signed)), signed)
                : a.apply(function, b);
    }

    private static Bits fixedPointProduct(Bits a, Bits b) {
        Bits product = doubled(a, true).multiply(doubled(b, true));
        Bits rounded = product.add(product.literal(1 << (Q15_FRACTION_BITS - 1)));
        return saturate(rounded.apply("bvashr", product.literal(Q15_FRACTION_BITS)), true);
    }

    /** How far a count moves the bits of {@code a}. */
    public static Bits distance(Bits a, Bits count) {
        Bits low = count.slice(0, Integer.numberOfTrailingZeros(a.width()));
        a.formula().suggest(Split.Kind.VALUE, low);
        return low.resize(a.width(), false);
    }

    public static Bits rotate(Bits a, Bits count, boolean left) {
        Bits distance = distance(a, count);
        Bits rest = a.literal(a.width()).apply("bvsub", distance);
        return a.apply("bvshl", left ? distance : rest).or(a.apply("bvlshr", left ? rest : distance));
    }

    public static Bits countZeros(Bits a, boolean leading) {
        a.formula().suggest(leading ? Split.Kind.HIGHEST_BIT : Split.Kind.LOWEST_BIT, a);
        Bits count = a.formula().literal(a.width(), Byte.SIZE);
        for (int zeros = a.width() - 1; zeros >= 0; zeros--) {
            count = a.isSet(leading ? a.width() - 1 - zeros : zeros).choose(count.literal(zeros), count);
        }
        return count.resize(a.width(), false);
    }

    public static Bits countOnes(Bits a) {
        a.formula().suggest(Split.Kind.POWER_OF_TWO, a);
        return sumOfBits(a).resize(a.width(), false);
    }

    /** A tree of adders, each no wider than its sum. */
    private static Bits sumOfBits(Bits a) {
        if (a.width() == 1) {
            return a;
        }
        return a.lanes(a.width() / 2).stream()
                .map(Integers::sumOfBits)
                .map(half -> half.resize(half.width() + 1, false))
                .reduce(Bits::add)
                .orElseThrow();
    }
}
