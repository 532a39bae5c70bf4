package dev.sinter.prover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.prover.Verdict.Kind;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Proves every rule and analysis that ships. Only those that have changed since the last run take time. */
class StandardRulesTest {
    private static final int PROVEN_FOR_EACH_UNPROVEN = 20;

    @Test
    void noneIsWrongAndAlmostAllAreProven() throws IOException {
        List<Source> files = RuleCompiler.ruleFiles(Path.of(System.getProperty("sinter.root"), "opt/src/main/rules"));
        ProofCache cache = ProofCache.open(ProofCache.defaultFile());

        Findings findings = new Findings(Claims.of(files).parallelStream()
                .map(claim -> Prover.decide(claim, cache))
                .toList());

        assertThat(findings.named(Kind.WRONG)).as(findings::report).isEmpty();
        assertThat(findings.named(Kind.VACUOUS)).as(findings::report).isEmpty();
        assertThat(findings.named(Kind.UNPROVEN))
                .as(findings::report)
                .hasSizeLessThan(findings.size() / PROVEN_FOR_EACH_UNPROVEN);
    }
}
