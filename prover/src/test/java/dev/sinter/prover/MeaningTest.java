package dev.sinter.prover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.prover.meaning.Operations;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Encoding;
import dev.sinter.prover.smt.Formula;
import dev.sinter.prover.smt.Solver;
import dev.sinter.prover.smt.Solver.Answer;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Ties the SMT meaning of each operation to the evaluator, which the specification's scripts check in turn. */
class MeaningTest {
    private static final int SAMPLES = Integer.getInteger("sinter.samples", 100);
    private static final int STEPS = 100_000_000;

    /** All that rules can use. */
    static Stream<Opcode> operations() {
        return Stream.of(Opcode.values())
                .filter(Evaluator::defines)
                .filter(opcode -> !opcode.has(Traits.CONSTANT) && opcode != Opcode.I8X16_SHUFFLE);
    }

    @ParameterizedTest
    @MethodSource("operations")
    void agreesWithTheEvaluatorOnResultsTrapsAndOpenNans(Opcode opcode) {
        FunctionType signature = opcode.signature();
        int[] types =
                signature == null ? new int[] {ValueType.I64, ValueType.I64, ValueType.I32} : signature.parameters();
        int width =
                Operations.width(signature == null ? ValueType.I64 : signature.results()[0]);
        int lanes = opcode.immediate() == Immediate.LANE ? Vector.BITS / Byte.SIZE / opcode.width() : 0;

        Formula formula = new Formula();
        List<Bits> arguments = new ArrayList<>(lanes > 0 ? List.of(formula.variable(Integer.SIZE)) : List.of());
        IntStream.of(types).forEach(type -> arguments.add(formula.variable(Operations.width(type))));
        Bits result = Operations.result(opcode, arguments, formula.literal(0, width));
        Condition varies = Operations.result(opcode, arguments, formula.literal(-1, width))
                .is(result)
                .not();
        Condition traps = Operations.traps(opcode, arguments);

        Random random = new Random(opcode.text().hashCode());
        try (Solver solver = new Solver(formula, Encoding.EXACT)) {
            for (int sample = 0; sample < SAMPLES; sample++) {
                int lane = lanes > 0 ? random.nextInt(lanes) : 0;
                List<BigInteger> values = new ArrayList<>(lanes > 0 ? List.of(BigInteger.valueOf(lane)) : List.of());
                List<BigInteger> operands = operands(types, random);
                values.addAll(operands);
                List<String> pins = IntStream.range(0, values.size())
                        .mapToObj(i -> arguments.get(i).pin(values.get(i)))
                        .toList();
                assertThat(solver.check(pins, STEPS)).isEqualTo(Answer.SATISFIABLE);

                String proved = solver.holds(traps) ? "trap" : describe(solver.value(result), solver.holds(varies));
                assertThat(proved)
                        .as("%s on %s", opcode, pins)
                        .isEqualTo(evaluated(opcode, lane, types, operands, width));
            }
        }
    }

    /** Operands are often equal or differ only in a sign, which independent draws seldom do. */
    private static List<BigInteger> operands(int[] types, Random random) {
        List<BigInteger> operands = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            int width = Operations.width(types[i]);
            int choice = i > 0 && types[i] == types[0] ? random.nextInt(8) : -1;
            operands.add(
                    switch (choice) {
                        case 0 -> operands.getFirst();
                        case 1 -> operands.getFirst().flipBit(width - 1);
                        default -> Sampler.draw(width, random);
                    });
        }
        return operands;
    }

    private static String evaluated(Opcode opcode, int lane, int[] types, List<BigInteger> operands, int width) {
        Vector[] vectors = new Vector[types.length];
        Arrays.setAll(
                vectors,
                i -> Operations.width(types[i]) == Integer.SIZE
                        ? Vector.scalar(operands.get(i).intValue())
                        : new Vector(
                                operands.get(i).longValue(),
                                operands.get(i).shiftRight(Long.SIZE).longValue()));
        try {
            Vector result = Evaluator.evaluate(opcode, lane, 0, vectors);
            BigInteger bits = new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(result.high())
                    .putLong(result.low())
                    .array());
            return describe(bits.mod(BigInteger.ONE.shiftLeft(width)), Evaluator.mayVary(opcode, result));
        } catch (Trap _) {
            return "trap";
        }
    }

    private static String describe(BigInteger bits, boolean varies) {
        return bits.toString(16) + (varies ? " or another NaN" : "");
    }

    /** Exactly the NaNs that the specification allows: any sign, quiet, and with a payload only if an operand has one. */
    @ParameterizedTest
    @CsvSource({
        "7f800000, 00000000, 7fc00000, true",
        "7f800000, 00000000, ffc00000, true",
        "7f800000, 00000000, 7fc00001, false",
        "ffc00000, 3f800000, 7fc00001, false",
        "3f800000, 7fc00002, ffc00001, true",
        "7f800001, 3f800000, 7fc12345, true",
        "7f800001, 3f800000, 7f800001, false",
    })
    void leavesOpenTheNansThatEnginesMayChoose(String a, String b, String product, boolean isAllowed) {
        Formula formula = new Formula();
        List<Bits> operands = Stream.of(a, b)
                .map(bits -> formula.literal(new BigInteger(bits, 16), Float.SIZE))
                .toList();
        Bits result = Operations.result(Opcode.F32_MUL, operands, formula.variable(Float.SIZE));

        try (Solver solver = new Solver(formula, Encoding.EXACT)) {
            assertThat(solver.check(List.of(result.pin(new BigInteger(product, 16))), STEPS))
                    .isEqualTo(isAllowed ? Answer.SATISFIABLE : Answer.UNSATISFIABLE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "F32_CEIL, RTP", "F32_FLOOR, RTN", "F32_TRUNC, RTZ", "F32_NEAREST, RNE",
        "F64_CEIL, RTP", "F64_FLOOR, RTN", "F64_TRUNC, RTZ", "F64_NEAREST, RNE",
    })
    void roundsEveryFloatAsTheSolversOwnTheoryDoes(Opcode opcode, String direction) {
        Formula formula = new Formula();
        Bits x = formula.variable(Operations.width(opcode.signature().results()[0]));
        Bits rounded = Operations.result(opcode, List.of(x), x.literal(0));
        String toFloat = x.width() == Float.SIZE ? "(_ to_fp 8 24)" : "(_ to_fp 11 53)";
        String differ =
                "(distinct (%s %s) (fp.roundToIntegral %s (%s %s)))".formatted(toFloat, rounded, direction, toFloat, x);

        try (Solver solver = new Solver(formula, Encoding.EXACT)) {
            assertThat(solver.check(List.of(differ), STEPS)).isEqualTo(Answer.UNSATISFIABLE);
        }
    }
}
