package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The generated modules notice small faults that are planted in Sinter's output, and the report finds their source. */
class PlantedFaultsTest {
    /** Fewer than the quick share has, so that a real fault of the same size would not get past that. */
    private static final int MODULES = 1000;

    /** A module on which a pass replaces each use of one operation by another of the same type and size. */
    private record Sabotaged(GeneratedModule module, Opcode right, Opcode wrong) implements FinishedModule {
        static final String FAULTY_PASS = "dead-code";

        @Override
        public String name() {
            return "sabotaged-" + module.name();
        }

        @Override
        public byte[] bytes() {
            return module.bytes();
        }

        @Override
        public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) throws IOException {
            Outcome outcome = module.build(level, skippedPasses, folder, output).succeeded();
            if (!skippedPasses.contains(FAULTY_PASS)) {
                replace(output, right, wrong);
            }
            return outcome;
        }
    }

    private static void replace(Path module, Opcode right, Opcode wrong) throws IOException {
        byte[] bytes = Files.readAllBytes(module);
        byte[] replacement = encoding(wrong);
        for (int offset : offsetsOf(right, bytes)) {
            System.arraycopy(replacement, 0, bytes, offset, replacement.length);
        }
        Files.write(module, bytes);
    }

    private static List<Integer> offsetsOf(Opcode opcode, byte[] module) {
        List<Integer> offsets = new ArrayList<>();
        for (WasmModule.Function function :
                ModuleReader.read(Source.generated(module)).functions()) {
            InstructionReader code = new InstructionReader(function.code());
            code.readLocals(new int[0]);
            while (code.hasMore()) {
                if (code.next() == opcode) {
                    offsets.add(code.offset());
                }
            }
        }
        return offsets;
    }

    private static byte[] encoding(Opcode opcode) {
        ByteWriter out = new ByteWriter(4);
        opcode.write(out);
        return out.toArray();
    }

    @ParameterizedTest(name = "{0} becomes {1}")
    @CsvSource({
        "I32_LT_S, I32_LE_S",
        "I32_GT_U, I32_GT_S",
        "I64_SHR_S, I64_SHR_U",
        "I64_EXTEND_I32_U, I64_EXTEND_I32_S",
        "I32_EXTEND8_S, I32_EXTEND16_S",
        "I32_LOAD16_U, I32_LOAD16_S",
        "I32_STORE8, I32_STORE16",
        "I32_DIV_U, I32_DIV_S",
        "F64_NEG, F64_ABS",
        "THROW_REF, UNREACHABLE",
        "STRUCT_GET_S, STRUCT_GET_U",
        "ARRAY_GET_U, ARRAY_GET_S",
        "I31_GET_S, I31_GET_U",
        "REF_TEST, REF_TEST_NULL",
        "REF_CAST_NULL, REF_CAST",
        "I32X4_RELAXED_TRUNC_F32X4_S, I32X4_RELAXED_TRUNC_F64X2_S_ZERO"
    })
    void aWrongOperationIsNoticed(Opcode right, Opcode wrong, @TempDir Path scratch) throws Exception {
        try (Engine engine = new Engine()) {
            for (int seed = 0; seed < MODULES; seed++) {
                Sabotaged subject = new Sabotaged(new GeneratedModule(seed), right, wrong);
                if (offsetsOf(right, subject.bytes()).isEmpty()) {
                    continue;
                }
                String expected = subject.expected(engine, scratch);
                Path output = scratch.resolve("output.wasm");
                subject.build("-O1", List.of(), scratch, output).succeeded();
                String actual = engine.observe(subject.host(), output);
                assertThat(actual).startsWith("valid\n");
                if (!actual.equals(expected)) {
                    return;
                }
            }
        }
        throw new AssertionError("no module noticed");
    }

    @Test
    void theReportNamesTheSeedTheLevelAndThePass(@TempDir Path scratch) throws Exception {
        List<Sabotaged> modules = IntStream.range(0, 20)
                .mapToObj(seed -> new Sabotaged(new GeneratedModule(seed), Opcode.I32_XOR, Opcode.I32_OR))
                .toList();
        assertThat(Campaign.failures(modules, _ -> List.of("-Os"), scratch))
                .isNotEmpty()
                .allSatisfy(failure -> assertThat(failure)
                        .containsPattern("module-\\d+ at -Os needs the passes \\[dead-code\\] to fail")
                        .contains("but should be"));
    }

    @Test
    void aModuleIsReducedToWhatItsFailureNeeds() {
        GeneratedModule whole = new GeneratedModule(1);
        int needed = whole.bytes().length * 3 / 4;
        Generated reduced = whole.reduced(subject -> ((GeneratedModule) subject).bytes().length > needed);
        assertThat(reduced.generate().bytes().length).isBetween(needed + 1, needed + 16);
    }
}
