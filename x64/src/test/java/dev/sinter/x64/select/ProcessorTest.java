package dev.sinter.x64.select;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.prover.processor.Processor;
import dev.sinter.prover.smt.Encoding;
import dev.sinter.prover.smt.Formula;
import dev.sinter.prover.smt.Solver;
import dev.sinter.prover.smt.Solver.Answer;
import dev.sinter.rules.typed.Target.Property;
import dev.sinter.rules.typed.Target.Signature;
import dev.sinter.x64.emit.NativeCode;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ties the model that the proofs use to the processor: the solver must find what really happens among its outcomes. */
class ProcessorTest {
    private static final int SAMPLES = Integer.getInteger("sinter.samples", 40);
    private static final int STEPS = 100_000_000;
    private static final InstructionSet INSTRUCTIONS = new InstructionSet();

    /** Those that rules may name, and that compute with integers. */
    static Stream<Instruction> instructions() {
        return Stream.of(Instruction.values())
                .filter(instruction -> INSTRUCTIONS.instruction(instruction.name()) != null)
                .filter(instruction -> !instruction.name().startsWith("V") && instruction.form() != Form.BARE);
    }

    @ParameterizedTest
    @MethodSource("instructions")
    void theModelAllowsWhatTheProcessorDoes(Instruction instruction) {
        Formula formula = new Formula();
        Map<String, List<String>> agreements = new LinkedHashMap<>();
        try (NativeCode page = new NativeCode()) {
            for (Trial trial : trials(instruction)) {
                long[] after = trial.run(page);
                agreements.put(trial + " leaves " + Trial.hexadecimal(after), trial.agreement(formula, after));
            }
        }
        assertThat(agreements).isNotEmpty();
        try (Solver solver = new Solver(formula, Encoding.EXACT)) {
            if (solver.check(agreements.values().stream().flatMap(List::stream).toList(), STEPS)
                    != Answer.SATISFIABLE) {
                // One by one takes longer, and names the culprit.
                agreements.forEach((trial, agreement) ->
                        assertThat(solver.check(agreement, STEPS)).as(trial).isEqualTo(Answer.SATISFIABLE));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("instructions")
    void theModelReachesAsManyBytesAsTheTableSays(Instruction instruction) {
        for (int size : sizes(signature(instruction))) {
            assertThat(instruction.memoryBytes(size)).isIn(0, Processor.reach(instruction.name(), size));
        }
    }

    /** Some at each size, with registers and with memory. */
    private static List<Trial> trials(Instruction instruction) {
        Signature signature = signature(instruction);
        Random random = new Random(instruction.name().hashCode());
        List<Trial> trials = new ArrayList<>();
        for (int size : sizes(signature)) {
            for (int sample = 0;
                    sample < (instruction == Instruction.SET ? Condition.values().length * SAMPLES : SAMPLES);
                    sample++) {
                boolean usesMemory = signature.has(Property.NEEDS_ADDRESS)
                        || (signature.memoryOperand() != Signature.NONE && sample % 3 == 0);
                trials.add(new Trial(signature, size, usesMemory, random));
            }
        }
        return trials;
    }

    private static Signature signature(Instruction instruction) {
        return Objects.requireNonNull(INSTRUCTIONS.instruction(instruction.name()));
    }

    private static List<Integer> sizes(Signature signature) {
        return signature.sizes().isEmpty() ? List.of(0) : signature.sizes();
    }
}
