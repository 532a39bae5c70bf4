package dev.sinter.prover.smt;

/**
 * A way to put a formula to the solver, with the tactic that suits it. This class is the exact one, and its
 * subclasses are the {@link Shortcuts}.
 */
public class Encoding {
    /** Floats become bit vectors, those become a circuit, and that goes to the SAT solver. */
    public static final Encoding EXACT = new Encoding();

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
}
