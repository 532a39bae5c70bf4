package dev.sinter.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Trap;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Rule;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tries every instance of every standard rule on values, both as written and as compiled. */
class SoundnessTest {
    private static final int SAMPLES = Integer.getInteger("sinter.samples", 400);
    private static final int MAX_NODES_FROM_ONE_MATCH = 150;
    private static final List<Rule> STANDARD = RuleTexts.standard();

    @Test
    void standardRulesKeepValues() {
        assertThat(STANDARD).isNotEmpty();
        assertThat(STANDARD.stream().flatMap(rule -> fault(rule).stream())).isEmpty();
    }

    /** The graph itself fails if an offer has another value, or if rules undo each other. */
    @Test
    void standardRulesFireAndComeToAnEnd() {
        Matcher matcher = RuleCompiler.load(STANDARD);
        for (Rule rule : STANDARD) {
            for (Sample sample : Sample.satisfying(rule, SAMPLES / 20)) {
                TestGraph graph = new TestGraph(matcher);
                int root = graph.build(rule.pattern(), sample);
                assertThat(graph.offersFor(root))
                        .as(() -> rule.name() + " on " + graph.text(root))
                        .anyMatch(offer -> offer.rule() == rule.number());
                assertThat(graph.size()).as(() -> graph.text(root)).isLessThan(MAX_NODES_FROM_ONE_MATCH);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "i32 (div_s x #c) if (pow2? #c) => (shr_s x (ctz #c))                   | differs",
                "i64 (rem_s x least) => x                                               | differs",
                "i32 (shl (shl x #a) #b) => (shl x (add #a #b))                         | differs",
                "i64 (add (shl x n) (shr_u x (sub width n))) => (rotl x n)              | differs",
                "i32 (le_s x #c) => (lt_s x (add #c 1))                                 | differs",
                "f64 (add x 0.0) => x                                                   | differs",
                "f32 (mul x 1.0) => x                                                   | differs",
                "f32 (i32.eqz (lt x y)) => (ge x y)                                     | differs",
                "i8x16 (extract_lane_u #i (splat x)) => x                               | differs",
                "i32 (add x #c) if (and (lt_s #c 0) (gt_s #c 0)) => x                   | no values",
            })
    void catchesAWrongRule(String rule, String fault) {
        assertThat(fault(RuleTexts.rules("(rule planted " + rule + ")").getFirst())
                        .orElseThrow())
                .contains(fault);
    }

    @Test
    void catchesAPatternThatCanTrap() {
        Rule safe = RuleTexts.rules("(rule planted i32 (rem_u 0 #c) => 0)").getFirst();
        Rule unguarded = new Rule(safe.name(), 0, safe.type(), safe.pattern(), List.of(), safe.result());
        assertThat(fault(safe)).isEmpty();
        assertThat(fault(unguarded).orElseThrow()).contains("traps");
    }

    private static Optional<String> fault(Rule rule) {
        String name = rule.name() + " at " + rule.type();
        List<Sample> samples = Sample.satisfying(rule, SAMPLES);
        if (samples.isEmpty()) {
            return Optional.of(name + ": no values satisfy the guard");
        }
        for (Sample sample : samples) {
            try {
                if (!sample.value(rule.pattern()).equals(sample.value(rule.result()))) {
                    return Optional.of(name + " differs where " + sample);
                }
            } catch (Trap _) {
                return Optional.of(name + " traps where " + sample);
            }
        }
        return Optional.empty();
    }
}
