package dev.sinter.prover.smt;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The encodings that settle at once some questions for which a circuit takes too long. Each keeps every solution that
 * the formula has, but may add some. So where it has none the formula has none, and what it does find shows nothing.
 */
public final class Shortcuts {
    public static final List<Encoding> ALL = List.of(new Polynomials(), new LowBits(), new Magnitudes(), new Numbers());

    private Shortcuts() {}

    /** A left shift is a product with a power of two, and both sides go to the normal form of polynomials. */
    private static final class Polynomials extends Encoding {
        @Override
        public boolean suits(Formula formula) {
            return formula.mentions("bvmul|bvshl");
        }

        @Override
        String tactic() {
            return "(using-params simplify :som true :hoist_mul false)";
        }

        @Override
        String spell(Application term) {
            return term.function().equals("bvshl")
                    ? "(bvmul " + term.bits(0) + " (bvshl " + term.bits(0).literal(1) + " " + term.bits(1) + "))"
                    : super.spell(term);
        }
    }

    /** All that is known of a sum, difference or product is that each bit depends only on the operands' bits at and below its place. */
    private static final class LowBits extends Encoding {
        private static final List<String> CARRYING = List.of("bvadd", "bvsub", "bvmul");

        @Override
        public boolean suits(Formula formula) {
            boolean masksLowBits = formula.splits().stream().anyMatch(split -> split.kind() == Split.Kind.HIGHEST_BIT);
            return formula.mentions(masksLowBits ? String.join("|", CARRYING) : "bvmul");
        }

        @Override
        String preamble() {
            return IntStream.range(0, Long.SIZE)
                    .boxed()
                    .flatMap(bit -> CARRYING.stream()
                            .map(function -> "(declare-fun %s-%s (%s %<s) (_ BitVec 1))"
                                    .formatted(function, bit, Bits.sort(bit + 1))))
                    .collect(Collectors.joining());
        }

        @Override
        String spell(Application term) {
            if (!CARRYING.contains(term.function()) || term.width() < Integer.SIZE || term.width() > Long.SIZE) {
                return super.spell(term);
            }
            return IntStream.iterate(term.width() - 1, bit -> bit >= 0, bit -> bit - 1)
                    .mapToObj(bit -> "(%4$s-%1$s ((_ extract %1$s 0) %2$s) ((_ extract %1$s 0) %3$s))"
                            .formatted(bit, term.bits(0), term.bits(1), term.function()))
                    .collect(Collectors.joining(" ", "(concat ", ")"));
        }
    }

    /**
     * All that is known of a product is that it has no more digits than its factors together, and of a quotient that it
     * is at most its dividend.
     */
    private static final class Magnitudes extends Encoding {
        @Override
        public boolean suits(Formula formula) {
            return formula.mentions("bvmul|bvudiv") && formula.mentions("bvu[lg][te]");
        }

        @Override
        String define(String name, Application term) {
            return switch (term.function()) {
                case "bvmul" ->
                    bounded(
                            name,
                            term,
                            "(= %s (bvlshr %s (bvadd %s %s)))"
                                    .formatted(
                                            term.bits(0).literal(0), name, digits(term.bits(0)), digits(term.bits(1))));
                case "bvudiv" ->
                    bounded(
                            name,
                            term,
                            "(or (= %s %s) (bvule %s %s))"
                                    .formatted(term.bits(1), term.bits(1).literal(0), name, term.bits(0)));
                default -> super.define(name, term);
            };
        }

        private String bounded(String name, Application term, String bound) {
            return declare(name, term.width()) + "(assert " + bound + ")";
        }

        private static String digits(Bits number) {
            String digits = number.literal(0).text();
            for (int bit = 0; bit < number.width(); bit++) {
                digits = "(ite (= ((_ extract %d %<d) %s) #b1) %s %s)"
                        .formatted(bit, number, number.literal(bit + 1), digits);
            }
            return digits;
        }
    }
}
