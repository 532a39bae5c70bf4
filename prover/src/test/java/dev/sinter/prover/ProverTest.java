package dev.sinter.prover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.prover.Verdict.Kind;
import dev.sinter.prover.smt.Encoding;
import dev.sinter.prover.smt.Solver;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants wrong rules and functions, most of them wrong at a single edge, and right ones that only look wrong. */
class ProverTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "i32 (div_s x #c) if (and (pow2? #c) (lt_s #c 2)) => (shr_s x (ctz #c)) | #c = -2147483648",
                "i64 (rem_s x least) => x                                        | x = -9223372036854775808",
                "i32 (lt_s (negated x) 0) => (gt_s x 0)                          | x = -2147483648",
                "i32 (le_s x #c) => (lt_s x (add #c 1))                          | #c = 2147483647",
                "i32 (shl x #n) if (eq #n width) => 0                            | #n = 32",
                "i64 (shr_u (shr_u x #n) 63) if (lt_u #n width) => 0             | #n = 0 ",
                "i32 (add (shl x n) (shr_u x (sub width n))) => (rotl x n)       | the result",
                "i64 (mul (add x #a) #b) => (add (mul x #b) #a)                  | the result",
                "f64 (select 0.0 x (eq x 0.0)) => x                              | x = -0.0",
                "f32 (sub 0.0 x) => (neg x)                                      | the result",
                "f32 (mul x 1.0) => x                                            | x = NaN",
                "f64 (eq x x) => 1                                               | x = NaN",
                "f32 (i32.eqz (lt x y)) => (ge x y)                              | = NaN",
                "f32 (neg (neg x)) => (mul x 1.0)                                | x = NaN",
                "f32 (abs (mul x x)) => (mul x x)                                | the result = NaN (0xff",
                "f32 (demote_f64 (f64.promote_f32 x)) => x                       | x = NaN",
                "f32x4 (pmin x y) => (min x y)                                   | the result",
                "i8x16 (extract_lane_u #i (splat x)) => x                        | the result",
                "i32x4 (extract_lane #i (replace_lane #j v x)) => x              | the result",
                "i32 (lt_u (data.address #s #a) (data.address #s #b)) => (lt_u #a #b) | the result",
                "i32 (and x #m) if (lt_u (umin x) #m) => x                       | (umin x) =",
            })
    void refutesAWrongRule(String rule, String evidence) {
        Findings findings = Planted.findings("(rule planted " + rule + ")");

        assertThat(findings.named(Kind.WRONG)).containsExactly("planted");
        assertThat(findings.report()).contains(evidence);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(transfer planted Int (add x y) => (umax (add (umax x) (umax y))))",
                "(transfer planted Int (or x y) => (zeros (or (zeros x) (zeros y))))",
                "(transfer planted Int (clz x) => (umax (sub width 1)))",
                "(assume planted Int (le_s x y) => (smax (sub (smax y) 1)))",
                "(demand planted Int (add x y) => (x demanded) (y demanded))",
                "(relax planted Int (add x #c) if (eqz (and #c demanded)) => x)",
                "(analysis limits forward (planted (means (le_u x a)) (top -1) (exactly x)"
                        + " (meet (lesser_u a b)) (both a) (widen -1)))",
            })
    void refutesAWrongFunctionOfAnAnalysis(String text) {
        assertThat(Planted.findings(text).named(Kind.WRONG))
                .singleElement()
                .asString()
                .startsWith("planted");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "f32 (neg (mul x 2.0)) => (mul x -2.0)",
                "f32 (min x y) => (min y x)",
                "f32x4 (neg (sqrt (neg (neg x)))) => (neg (sqrt x))",
                "i64 (mul (add x #a) #b) => (add (mul x #b) (mul #a #b))",
                "i32 (and x #m) if (covers? #m (inverted (zeros x))) => x",
            })
    void provesARightRule(String rule) {
        assertThat(Planted.findings("(rule planted " + rule + ")").named(Kind.PROVEN))
                .containsExactly("planted");
    }

    @Test
    void reportsTheOneTypeAtWhichARuleIsWrong() {
        assertThat(Planted.findings("(rule planted Int (and x 0xffffffff) => x)")
                        .report())
                .startsWith("wrong: planted at i64: (i64.and x 4294967295) => x\n  x = ");
    }

    @Test
    void refutesARuleThatRemovesATrap() {
        Source file =
                Source.generated("(version 1) (rule planted i32 (rem_u 0 #c) => 0)".getBytes(StandardCharsets.UTF_8));
        Rule safe = RuleSet.read(List.of(file)).rules().getFirst();
        Rule unguarded = new Rule(safe.name(), 0, safe.type(), safe.pattern(), List.of(), safe.result());

        List<Verdict> verdicts = Claims.of(List.of(safe, unguarded), List.of()).stream()
                .map(claim -> Prover.decide(claim, ProofCache.none()))
                .toList();

        assertThat(verdicts.getFirst().kind()).isEqualTo(Kind.PROVEN);
        assertThat(verdicts.getLast().counterexample()).contains("#c = 0 (0x00000000)", "the pattern traps");
    }

    @Test
    void doesNotTakeAnImpossibleGuardForAProof() {
        Findings findings = Planted.findings("(rule planted i32 (add x #c) if (and (lt_s #c 0) (gt_s #c 0)) => x)");

        assertThat(findings.named(Kind.VACUOUS)).containsExactly("planted");
        assertThat(findings.areAllProofs()).isFalse();
    }

    /** The rule is right, but comparing two multipliers bit by bit is beyond any limit. */
    @Test
    void doesNotTakeALimitForAProof() {
        Findings findings =
                Planted.findings("(rule planted i32 (mul (or x y) z) => (add (mul (xor x y) z) (mul (and x y) z)))");

        assertThat(findings.areAllProofs()).isFalse();
        assertThat(findings.report()).startsWith("unproven: planted at i32").contains("stands in");
    }

    @Test
    void samplingFindsAFaultBehindANarrowGuard() {
        Claim claim = Planted.claims("(rule planted i64 (rem_s x #c) if (eq #c 4096) => (and x 4095))")
                .getFirst();

        try (Solver solver = new Solver(claim.formula(), Encoding.EXACT)) {
            assertThat(Sampler.findsCounterexample(claim, solver)).isTrue();
            assertThat(solver.holds(claim.premise())).isTrue();
        }
    }
}
