package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.api.Level;
import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Callee;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.prover.Sampler;
import dev.sinter.prover.SelectionClaims;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.runtime.CompileOptions;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.V128;
import dev.sinter.runtime.WasmFunction;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.validate.ModuleValidator;
import dev.sinter.x64.select.SelectionRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The selection rules for floats and vectors have no proofs. Here the pattern of each runs natively and in the
 * interpreter, with operands in registers and in memory.
 */
class VectorSelectionTest {
    private static final int CALLS = Integer.getInteger("sinter.samples", 100);
    private static final int DRAWS_OF_CONSTANTS = 24;
    private static final int DRAWS_OF_SHUFFLES = 60;
    private static final int CALLS_FOR_EACH_SHUFFLE = 2;
    private static final int[] LANE_WIDTHS = {8, 16, 32, 64, 32, 64};

    private final Random random = new Random(1);
    private final List<String> faults = new ArrayList<>();
    private final Interpreter interpreter = new Interpreter(Long.MAX_VALUE);

    private record Case(String name, Opcode root, String text) {}

    @Test
    void everyPatternGivesWhatTheInterpreterDoes(@TempDir Path folder) throws IOException {
        List<Case> cases = cases();
        String text = cases.stream().map(Case::text).collect(Collectors.joining("", "(module (memory 1)\n", ")"));
        byte[] bytes = Files.readAllBytes(new Workspace(folder).assemble("patterns.wasm", text));
        IntFunction<Callee> interpreted = interpret(Source.generated(bytes));
        try (CompiledModule module = CompiledModule.compile(bytes, CompileOptions.DEFAULT.withLevel(Level.O0));
                Instance instance = module.instantiate(new Imports())) {
            for (int i = 0; i < cases.size(); i++) {
                compare(
                        cases.get(i),
                        interpreted.apply(i),
                        instance.function(cases.get(i).name()));
            }
        }
        assertThat(cases).isNotEmpty();
        assertThat(faults).isEmpty();
    }

    private List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (SelectionRule rule : SelectionRules.read()) {
            if (!SelectionClaims.isOnIntegers(rule) && rule.pattern() instanceof Operation pattern) {
                for (int i = 0; i < functionCount(pattern); i++) {
                    String name = rule.name() + "-" + cases.size();
                    cases.add(new Case(
                            name, pattern.opcode(), new PatternFunction(random, i % 2 == 1).text(name, pattern)));
                }
            }
        }
        return cases;
    }

    private static int functionCount(Operation pattern) {
        if (pattern.subterms().noneMatch(term -> term instanceof Variable && term.isConstant())) {
            return 2;
        }
        return pattern.opcode() == Opcode.I8X16_SHUFFLE ? DRAWS_OF_SHUFFLES : DRAWS_OF_CONSTANTS;
    }

    private IntFunction<Callee> interpret(Source source) {
        WasmModule module = ModuleReader.read(source);
        Program program = ModuleImporter.toProgram(module, ModuleValidator.validate(module, source));
        WasmCodec codec = new WasmCodec(program);
        List<Body> bodies = IntStream.range(0, program.functions().size())
                .mapToObj(i -> codec.lift(
                        program.functionType(i), program.functions().get(i).code()))
                .toList();
        return interpreter.instantiate(program, bodies::get, Host.EMPTY)::function;
    }

    private void compare(Case tested, Callee interpreted, WasmFunction compiled) {
        boolean isShuffle = tested.root() == Opcode.I8X16_SHUFFLE;
        for (int call = 0; call < (isShuffle ? CALLS_FOR_EACH_SHUFFLE : CALLS); call++) {
            List<Vector> arguments = isShuffle ? noise() : edges(LANE_WIDTHS[call % LANE_WIDTHS.length]);
            Vector expected = call(interpreted, arguments);
            Vector actual = call(compiled, arguments);
            if (actual != null && expected != null) {
                actual = withCanonicalNans(tested.root(), actual, expected);
            }
            if (!Objects.equals(actual, expected)) {
                faults.add("%s on %s gives %s, not %s".formatted(tested.text(), arguments, actual, expected));
                return;
            }
        }
    }

    /** Null stands for a trap. */
    private @Nullable Vector call(Callee function, List<Vector> arguments) {
        try {
            return interpreter.call(function, arguments).getFirst();
        } catch (Trap _) {
            return null;
        }
    }

    private static @Nullable Vector call(WasmFunction function, List<Vector> arguments) {
        Object[] boxed = arguments.stream()
                .map(vector -> new V128(vector.low(), vector.high()))
                .toArray();
        try {
            V128 result = (V128) function.call(boxed)[0];
            return new Vector(result.low(), result.high());
        } catch (TrapException _) {
            return null;
        }
    }

    /** Where arithmetic gives a NaN, any quiet one will do. The interpreter's has just the bits that they all have. */
    private static Vector withCanonicalNans(Opcode root, Vector actual, Vector expected) {
        boolean isNarrow = root.text().startsWith("f32");
        int width = isNarrow ? Float.SIZE : Double.SIZE;
        long nan = isNarrow ? Float.floatToRawIntBits(Float.NaN) : Double.doubleToRawLongBits(Double.NaN);
        Vector canonical = actual;
        for (int lane = 0; lane < Vector.BITS / width && Evaluator.mayVary(root, expected); lane++) {
            if ((actual.lane(width, lane) & nan) == nan) {
                canonical = canonical.withLane(width, lane, nan);
            }
        }
        return canonical;
    }

    private List<Vector> noise() {
        return Stream.generate(() -> new Vector(random.nextLong(), random.nextLong()))
                .limit(PatternFunction.PARAMETERS)
                .toList();
    }

    /** Lanes are often equal to those of the operand before, and now and then all are. */
    private List<Vector> edges(int width) {
        List<Vector> vectors = new ArrayList<>();
        Vector vector = Vector.ZERO;
        while (vectors.size() < PatternFunction.PARAMETERS) {
            int changes = random.nextInt(6);
            for (int lane = 0; lane < Vector.BITS / width; lane++) {
                if (random.nextInt(4) < changes) {
                    vector = vector.withLane(
                            width, lane, Sampler.draw(width, random).longValue());
                }
            }
            vectors.add(vector);
        }
        return vectors;
    }
}
