package dev.sinter.prover.smt;

import java.math.BigInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Each bit vector is the unsigned number that it stands for, which makes sums, quotients and their order a matter of
 * arithmetic rather than of carries. All stays linear: bitwise operations and division by a variable are only
 * bounded, and of the rest nothing is known.
 */
final class Numbers extends Encoding {
    @Override
    public boolean suits(Formula formula) {
        // A split comes of a shift or a count of bits, of which this knows nothing.
        return formula.mentions("bv[su][lg][te]")
                && !formula.mentions(".*fp.*")
                && formula.splits().isEmpty();
    }

    @Override
    String tactic() {
        return "(then simplify propagate-values solve-eqs smt)";
    }

    @Override
    String declare(String name, int width) {
        return "(declare-const %1$s Int)(assert (and (<= 0 %1$s) (< %1$s %2$s)))".formatted(name, power(width));
    }

    @Override
    String define(String name, Application term) {
        if (term.width() == 0) {
            return "(define-const " + name + " Bool " + relation(term) + ")";
        }
        String value = value(term);
        return value != null
                ? "(define-const " + name + " Int " + value + ")"
                : declare(name, term.width()) + "(assert " + bounds(name, term) + ")";
    }

    private static String relation(Application term) {
        String function = term.function();
        if (!function.startsWith("bv")) {
            return applied(function, term);
        }
        String order = (function.charAt(3) == 'l' ? "<" : ">") + (function.endsWith("e") ? "=" : "");
        return function.startsWith("bvu")
                ? applied(order, term)
                : "(%s %s %s)".formatted(order, signed(term.bits(0)), signed(term.bits(1)));
    }

    private static @Nullable String value(Application term) {
        String a = number(term.arguments().getFirst());
        String b = number(term.arguments().getLast());
        BigInteger modulus = power(term.width());
        boolean isLinear = b.matches("[1-9][0-9]*");
        String[] words = term.function().split("[ )]", -1);
        return switch (words.length > 1 ? words[1] : words[0]) {
            case "ite" -> applied("ite", term);
            case "bvadd" -> "(let ((s (+ %s %s))) (ite (< s %s) s (- s %<s)))".formatted(a, b, modulus);
            case "bvsub" -> unsigned(applied("-", term), modulus);
            case "bvneg" -> unsigned("(- " + a + ")", modulus);
            case "bvnot" -> "(- %s 1 %s)".formatted(modulus, a);
            case "bvxor" -> b.equals(modulus.subtract(BigInteger.ONE).toString()) ? "(- %s %s)".formatted(b, a) : null;
            case "bvmul" -> isLinear ? "(mod (* %s %s) %s)".formatted(a, b, modulus) : null;
            case "bvudiv" -> isLinear ? "(div %s %s)".formatted(a, b) : null;
            case "bvurem" -> isLinear ? "(mod %s %s)".formatted(a, b) : null;
            case "bvlshr" -> term.bits(1).isLiteral() ? "(div %s %s)".formatted(a, power(Integer.parseInt(b))) : null;
            case "zero_extend" -> a;
            case "sign_extend" -> unsigned(signed(term.bits(0)), modulus);
            case "extract" -> "(mod (div %s %s) %s)".formatted(a, power(Integer.parseInt(words[3])), modulus);
            default -> null;
        };
    }

    /** These make {@code and} and {@code or} exact on conditions, which are 0 or 1. */
    private static String bounds(String name, Application term) {
        String template = switch (term.function()) {
            case "bvand" -> "(and (<= %1$s %2$s) (<= %1$s %3$s) (=> (= %2$s %3$s) (= %1$s %2$s)))";
            case "bvor" ->
                "(and (>= %1$s %2$s) (>= %1$s %3$s) (<= %1$s (+ %2$s %3$s)) (=> (= %2$s %3$s) (= %1$s %2$s)))";
            case "bvudiv" -> "(or (= %3$s 0) (and (<= %1$s %2$s) (= (< %2$s %3$s) (= %1$s 0))))";
            case "bvurem" -> "(or (= %3$s 0) (and (< %1$s %3$s) (ite (< %2$s %3$s) (= %1$s %2$s) (< %1$s %2$s))))";
            default -> "true";
        };
        return template.formatted(
                name,
                number(term.arguments().getFirst()),
                number(term.arguments().getLast()));
    }

    private static String applied(String function, Application term) {
        return term.arguments().stream()
                .map(Numbers::number)
                .collect(Collectors.joining(" ", "(" + function + " ", ")"));
    }

    private static String signed(Bits bits) {
        return "(ite (< %1$s %2$s) %1$s (- %1$s %3$s))"
                .formatted(number(bits), power(bits.width() - 1), power(bits.width()));
    }

    private static String unsigned(String number, BigInteger modulus) {
        return "(let ((s %s)) (ite (< s 0) (+ s %s) s))".formatted(number, modulus);
    }

    private static String number(Object argument) {
        return (argument instanceof Bits bits && bits.isLiteral() ? bits.value() : argument).toString();
    }

    private static BigInteger power(int exponent) {
        return BigInteger.ONE.shiftLeft(exponent);
    }
}
