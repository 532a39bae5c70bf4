package dev.sinter.prover.smt;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The encodings that settle at once some questions for which a circuit takes too long. Each keeps every solution that
 * the formula has, but may add some. So where it has none the formula has none, and what it does find shows nothing.
 */
public final class Shortcuts {
    public static final List<Encoding> ALL = List.of(new Polynomials(), new LowBits(), new Numbers());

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
            if (!CARRYING.contains(term.function()) || term.width() < Integer.SIZE) {
                return super.spell(term);
            }
            return IntStream.iterate(term.width() - 1, bit -> bit >= 0, bit -> bit - 1)
                    .mapToObj(bit -> "(%4$s-%1$s ((_ extract %1$s 0) %2$s) ((_ extract %1$s 0) %3$s))"
                            .formatted(bit, term.bits(0), term.bits(1), term.function()))
                    .collect(Collectors.joining(" ", "(concat ", ")"));
        }
    }
}
