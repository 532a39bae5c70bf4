package dev.sinter.prover.smt;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A way to put a formula to the solver, with the tactic that suits it. This class is the exact one. The others keep
 * every solution that the formula has, but may add some: so where they have none it has none, and what they do find
 * shows nothing.
 */
public class Encoding {
    /** Floats become bit vectors, those become a circuit, and that goes to the SAT solver. */
    public static final Encoding EXACT = new Encoding();

    /** The encodings that settle at once some questions for which a circuit takes too long. */
    public static final List<Encoding> SHORTCUTS = List.of(new Polynomials(), new LowBits(), new Numbers());

    Encoding() {}

    /** Whether this is worth trying. */
    public boolean suits(Formula formula) {
        return true;
    }

    String tactic() {
        return "(then simplify propagate-values solve-eqs fpa2bv simplify propagate-values solve-eqs ackermannize_bv"
                + " simplify bit-blast simplify propagate-values solve-eqs aig sat)";
    }

    String preamble() {
        return "";
    }

    String declare(String name, int width) {
        return "(declare-const " + name + " " + Bits.sort(width) + ")";
    }

    String define(String name, Application term) {
        return "(define-const " + name + " " + term.sort() + " " + spell(term) + ")";
    }

    String spell(Application term) {
        return term.toString();
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + " " + tactic();
    }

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
