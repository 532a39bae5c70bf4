package dev.sinter.prover;

import java.util.List;

/**
 * What became of a claim.
 *
 * @param counterexample for a wrong claim, a line for each value
 */
public record Verdict(Claim claim, Kind kind, List<String> counterexample) {
    /** From the best to the worst. */
    public enum Kind {
        /** Proven by an earlier run. */
        CACHED,
        PROVEN,
        /** The solver reached its limits, and sampling found no counterexample. */
        UNPROVEN,
        /** No values meet the guards. */
        VACUOUS,
        WRONG;

        public boolean isProof() {
            return this == CACHED || this == PROVEN;
        }
    }

    Verdict(Claim claim, Kind kind) {
        this(claim, kind, List.of());
    }
}
