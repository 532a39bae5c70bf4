package dev.sinter.rules;

import static dev.sinter.wasm.code.Opcode.I32_ADD;
import static dev.sinter.wasm.code.Opcode.I32_MUL;
import static dev.sinter.wasm.code.Opcode.I32_OR;
import static dev.sinter.wasm.code.Opcode.I32_SUB;
import static dev.sinter.wasm.code.Opcode.SELECT;
import static dev.sinter.wasm.type.ValueType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Rule;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MatcherTest {
    private static final int HUGE_METHOD_BYTES = 8000;

    private TestGraph graph;
    private int x;
    private int y;

    private void load(String rules) {
        graph = new TestGraph(RuleCompiler.load(RuleTexts.rules(rules)));
        x = graph.parameter(I32, 1000);
        y = graph.parameter(I32, 7);
    }

    private List<String> rewritten(Opcode opcode, int... operands) {
        return graph.offersFor(graph.node(opcode, operands)).stream()
                .map(offer -> graph.text(offer.eclass()))
                .toList();
    }

    @Test
    void commutesOnlyWhatCommutes() {
        load("(for op (add sub) (rule zero Int (op x 0) => x))");
        assertThat(rewritten(I32_ADD, x, graph.constant(0))).containsExactly("p0");
        assertThat(rewritten(I32_ADD, graph.constant(0), y)).containsExactly("p1");
        assertThat(rewritten(I32_SUB, graph.constant(0), x)).isEmpty();
        assertThat(rewritten(I32_ADD, x, graph.constant(1))).isEmpty();
    }

    @Test
    void aRepeatedVariableMeansTheSameClass() {
        load("(rule cancel Int (sub (add x y) y) => x)");
        int sum = graph.node(I32_ADD, x, y);
        assertThat(rewritten(I32_SUB, sum, y)).containsExactly("p0");
        assertThat(rewritten(I32_SUB, sum, x)).containsExactly("p1");
        assertThat(rewritten(I32_SUB, sum, graph.parameter(I32, 7))).isEmpty();
    }

    @Test
    void aRepeatedConstantMeansTheSameBits() {
        load("(rule cancel Int (sub (add x #c) #c) => x)");
        int sum = graph.node(I32_ADD, x, graph.constant(5));
        assertThat(rewritten(I32_SUB, sum, graph.constant(5))).containsExactly("p0");
        assertThat(rewritten(I32_SUB, sum, graph.constant(6))).isEmpty();
    }

    @Test
    void guardsAndResultsComputeAtTheRulesWidth() {
        load("(rule shift Int (mul x #c) if (and (pow2? #c) (not (or (eq #c 1) (eq #c 2)))) => (shl x (ctz #c)))");
        assertThat(rewritten(I32_MUL, x, graph.constant(Integer.MIN_VALUE))).containsExactly("(i32.shl p0 31)");
        assertThat(rewritten(I32_MUL, x, graph.constant(2))).isEmpty();
        assertThat(rewritten(I32_MUL, x, graph.constant(6))).isEmpty();
    }

    @Test
    void triesEveryMemberUntilToldToStop() {
        load("(rule sum Int (add (add x #a) #b) => (add x (add #a #b)))");
        int eclass = graph.node(I32_OR, x, y);
        graph.join(eclass, graph.node(I32_ADD, x, graph.constant(7)));
        graph.join(eclass, graph.node(I32_ADD, graph.constant(1000), y));
        assertThat(rewritten(I32_ADD, eclass, graph.constant(1)))
                .containsExactly("(i32.add p0 8)", "(i32.add p1 1001)");
        graph.stopAtFirstOffer();
        assertThat(rewritten(I32_ADD, eclass, graph.constant(1))).containsExactly("(i32.add p0 8)");
    }

    @Test
    void aResultReusesWhatThePatternMatched() {
        load("(rule again Int (or (or x y) y) => (or x y))");
        int inner = graph.node(I32_OR, x, y);
        assertThat(graph.offersFor(graph.node(I32_OR, y, inner))).containsExactly(new TestGraph.Offer(0, inner));
    }

    @Test
    void aSelectMatchesAtTheRulesTypesAlone() {
        load("(rule same i64 (select x x c) => x)");
        int wide = graph.parameter(ValueType.I64, 1);
        assertThat(rewritten(SELECT, wide, wide, y)).containsExactly("p2");
        assertThat(rewritten(SELECT, x, x, y)).isEmpty();
    }

    @Test
    void aDivisionThatCanTrapIsLeftAlone() {
        load("(rule zero i32 (div_s (and x 0) #c) => 0)");
        int zero = graph.node(Opcode.I32_AND, x, graph.constant(0));
        assertThat(rewritten(Opcode.I32_DIV_S, zero, graph.constant(3))).containsExactly("0");
        assertThat(rewritten(Opcode.I32_DIV_S, zero, graph.constant(-1))).isEmpty();
        assertThat(rewritten(Opcode.I32_DIV_S, zero, y)).isEmpty();
    }

    @Test
    void aFileWithNoRulesMatchesNothing() {
        load("");
        assertThat(rewritten(I32_ADD, x, y)).isEmpty();
    }

    @Test
    void standardMethodsAreSmallEnoughToCompile() {
        assertThat(methodSizes(RuleTexts.standard())).allMatch(size -> size < HUGE_METHOD_BYTES);
    }

    @Test
    void manyRulesForOneOperationAreSplitAndStillMatch() {
        String numbers = IntStream.range(1, 900).mapToObj(Integer::toString).collect(Collectors.joining(" "));
        String rules = "(for n (" + numbers + ") (rule literal i32 (add x n) => (sub x (negated n)))"
                + "(rule guarded i32 (add x #c) if (eq #c n) => (sub (sub x 1) (inverted n))))";
        assertThat(methodSizes(RuleTexts.rules(rules))).allMatch(size -> size < HUGE_METHOD_BYTES);
        load(rules);
        for (int n = 1; n < 900; n++) {
            assertThat(rewritten(I32_ADD, graph.constant(n), x)).hasSize(2).contains("(i32.sub p0 " + -n + ")");
        }
    }

    private static List<Integer> methodSizes(List<Rule> rules) {
        ClassModel model = ClassFile.of().parse(RuleCompiler.compile(rules, "Measured"));
        return model.methods().stream()
                .map(method ->
                        method.findAttribute(Attributes.code()).orElseThrow().codeLength())
                .toList();
    }
}
