package dev.sinter.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The prover sees rules as they are written. This tries every instance of every standard rule as it is compiled. */
class CompiledRulesTest {
    private static final int SAMPLES = 20;
    private static final int MAX_NODES_FROM_ONE_MATCH = 150;
    private static final List<Rule> STANDARD = RuleTexts.standard();

    /** The graph itself fails if an offer has another value, or if rules undo each other. */
    @Test
    void standardRulesFireAndComeToAnEnd() {
        Matcher matcher = RuleCompiler.load(STANDARD);
        for (Rule rule : STANDARD) {
            List<Sample> samples = Sample.satisfying(rule, SAMPLES);
            assertThat(samples).as(rule.name()).isNotEmpty();
            for (Sample sample : samples) {
                TestGraph graph = new TestGraph(matcher);
                int root = graph.build(rule.pattern(), sample);
                assertThat(graph.offersFor(root))
                        .as(() -> rule.name() + " on " + graph.text(root))
                        .anyMatch(offer -> offer.rule() == rule.number());
                assertThat(graph.size()).as(() -> graph.text(root)).isLessThan(MAX_NODES_FROM_ONE_MATCH);
            }
        }
    }
}
