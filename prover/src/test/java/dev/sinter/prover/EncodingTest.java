package dev.sinter.prover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.prover.meaning.Operations;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Encoding;
import dev.sinter.prover.smt.Formula;
import dev.sinter.prover.smt.Shortcuts;
import dev.sinter.prover.smt.Solver;
import dev.sinter.prover.smt.Solver.Answer;
import dev.sinter.wasm.code.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A shortcut is sound if it rules out no solution. Here that is what an operation really gives on some values. */
class EncodingTest {
    private static final int SAMPLES = 12;
    private static final int STEPS = 10_000_000;

    static Stream<Opcode> integerOperations() {
        return MeaningTest.operations().filter(opcode -> opcode.text().matches("i(32|64)\\.((?!_f|popcnt|c.z).)*"));
    }

    @ParameterizedTest
    @MethodSource("integerOperations")
    void noShortcutRulesOutTheEvaluatorsResult(Opcode opcode) {
        Random random = new Random(opcode.text().hashCode());
        Formula formula = new Formula();
        List<Condition> truths = new ArrayList<>();
        for (int sample = 0; sample < SAMPLES; sample++) {
            truths.add(evaluation(opcode, formula, random, sample % 2 == 0));
        }

        for (Encoding shortcut : Shortcuts.ALL) {
            try (Solver solver = new Solver(formula, shortcut)) {
                assertThat(solver.check(truths, STEPS)).as("%s", shortcut).isNotEqualTo(Answer.UNSATISFIABLE);
            }
        }
    }

    /** That some operands give the evaluator's outcome. A literal as the last of them takes other paths. */
    private static Condition evaluation(Opcode opcode, Formula formula, Random random, boolean endsInLiteral) {
        int[] types = opcode.signature().parameters();
        int width = Operations.width(types[0]);
        long[] values = IntStream.of(types)
                .mapToObj(_ -> Sampler.draw(width, random))
                .mapToLong(bits -> width == Integer.SIZE ? bits.intValue() : bits.longValue())
                .toArray();
        List<Bits> operands = new ArrayList<>();
        Condition pinned = formula.truth(true);
        for (long value : values) {
            operands.add(
                    endsInLiteral && !operands.isEmpty() ? formula.literal(value, width) : formula.variable(width));
            pinned = pinned.and(operands.getLast().is(value));
        }
        Bits result = Operations.result(opcode, operands, formula.literal(0, width));
        try {
            return pinned.and(result.is(Evaluator.scalar(opcode, values[0], values[values.length - 1])));
        } catch (Trap _) {
            return pinned.and(Operations.traps(opcode, operands));
        }
    }
}
