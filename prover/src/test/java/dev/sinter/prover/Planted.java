package dev.sinter.prover;

import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Rules and functions that tests write. */
final class Planted {
    private Planted() {}

    /** The claims of a file that has this text from its second line on. */
    static List<Claim> claims(String text) {
        return Claims.addedBy(
                List.of(new Source("my.rules", ("(version 1)\n" + text).getBytes(StandardCharsets.UTF_8))));
    }

    static Findings findings(String text, ProofCache cache) {
        return new Findings(
                claims(text).stream().map(claim -> Prover.decide(claim, cache)).toList());
    }

    static Findings findings(String text) {
        return findings(text, ProofCache.none());
    }
}
