package dev.sinter.prover.processor;

import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Formula;

/** The status flags that conditions can test. One that an instruction leaves undefined is a free variable. */
public record Flags(Condition carry, Condition overflow, Condition zero, Condition sign, Condition parity) {
    static Flags unknown(Formula formula) {
        return new Flags(any(formula), any(formula), any(formula), any(formula), any(formula));
    }

    /** The last three flags describe the result. */
    static Flags of(Bits result, Condition carry, Condition overflow) {
        Bits odd =
                result.slice(0, Byte.SIZE).lanes(1).stream().reduce(Bits::xor).orElseThrow();
        return new Flags(carry, overflow, result.is(0), result.isNegative(), odd.is(0));
    }

    /** The same with no overflow, and with the parity undefined. */
    static Flags withoutParity(Bits result, Condition carry) {
        Formula formula = result.formula();
        return new Flags(carry, formula.truth(false), result.is(0), result.isNegative(), any(formula));
    }

    /** Only these two are defined. */
    static Flags ofCarryAndZero(Condition carry, Condition zero) {
        Formula formula = carry.formula();
        return new Flags(carry, any(formula), zero, any(formula), any(formula));
    }

    static Condition any(Formula formula) {
        return formula.variable(1).is(1);
    }

    /** Whether a condition holds, by the name that it has in the manual. */
    public Condition test(String condition) {
        return switch (condition) {
            case "O" -> overflow;
            case "B" -> carry;
            case "E" -> zero;
            case "BE" -> carry.or(zero);
            case "S" -> sign;
            case "P" -> parity;
            case "L" -> sign.xor(overflow);
            case "LE" -> test("L").or(zero);
            case "NE_OR_P" -> zero.not().or(parity);
            case "NO", "NE", "NS", "NP" -> test(condition.substring(1)).not();
            case "AE" -> test("B").not();
            case "A" -> test("BE").not();
            case "GE" -> test("L").not();
            case "G" -> test("LE").not();
            case "E_AND_NP" -> test("NE_OR_P").not();
            default -> throw new IllegalArgumentException("there is no condition " + condition);
        };
    }
}
