package dev.sinter.wasm.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.spec.Hex;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleValidatorTest {
    private static Set<Feature> validate(Source source) {
        return ModuleValidator.validate(ModuleReader.read(source), source);
    }

    /** A section that is a vector of entries in hexadecimal. */
    private static void writeSection(ByteWriter out, SectionId id, List<String> entries) {
        ByteWriter payload = new ByteWriter();
        payload.u32(entries.size());
        payload.bytes(Hex.slice(String.join("", entries)));
        out.u8(id.code());
        out.sized(payload.toSlice());
    }

    private static Source module(List<String> types, List<String> imports, List<String> bodies) {
        ByteWriter out = new ByteWriter();
        out.bytes(Hex.module("").whole());
        writeSection(out, SectionId.TYPE, types);
        writeSection(out, SectionId.IMPORT, imports);
        writeSection(out, SectionId.FUNCTION, Collections.nCopies(bodies.size(), "00"));
        writeSection(out, SectionId.CODE, bodies);
        return new Source("test.wasm", out.toArray());
    }

    private static Source types(List<String> types) {
        return module(types, List.of(), List.of());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a table with functions | 01 04 01600000 02 05 0100000000 04 04 01700001 09 07 010041000b0100 | MVP
            a vector parameter     | 01 05 0160017b00       | SIMD
            an open type           | 01 06 015000600000     | GARBAGE_COLLECTION
            two tables             | 04 07 02 700000 700000 | REFERENCE_TYPES
            a shared memory        | 05 04 01030101         | ATOMICS
            a passive segment      | 0b 03 010100           | BULK_MEMORY
            a tag                  | 01 04 01600000 0d 03 010000 | EXCEPTIONS
            """)
    void declarationsUseFeaturesToo(String description, String sections, Feature feature) {
        assertThat(validate(Hex.module(sections))).as(description).isEqualTo(EnumSet.of(Feature.MVP, feature));
    }

    @Test
    void aFaultInADeclarationNamesItsEntry() {
        assertThatThrownBy(() -> validate(Hex.module("05 06 02 0001 010201"))).hasMessageStartingWith("""
                        test.wasm: at offset 0xa: size minimum must not be greater than maximum
                          in entry 1 of the memory section
                          hint:""");
    }

    @Test
    void theFirstBadFunctionIsReportedHoweverThreadsRun() throws InterruptedException {
        List<String> bodies = new ArrayList<>(Collections.nCopies(500, "02 00 0b"));
        // The first bad body is long, so that other threads meet their faults sooner.
        bodies.add("c3843d 00" + "01".repeat(1_000_000) + "1a 0b");
        bodies.addAll(Collections.nCopies(500, "03 00 6a 0b"));
        Source source = module(List.of("600000"), List.of("00 00 0000"), bodies);
        ModuleValidator validator = ModuleValidator.validateDeclarations(ModuleReader.read(source), source);

        List<Thread> threads = Stream.generate(() -> Thread.ofPlatform().start(validator::validateBodies))
                .limit(4)
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }

        assertThatThrownBy(validator::finish)
                .isInstanceOf(InputException.class)
                .hasMessageContaining(
                        "drop: type mismatch: expected a value, found an empty stack\n  in function 501\n");
    }

    @Test
    void subtypingMayBe63LevelsDeep() {
        List<String> chain = new ArrayList<>(List.of("50 00 5f00"));
        IntStream.range(0, 64).forEach(parent -> chain.add("50 01 %02x 5f00".formatted(parent)));

        assertThatCode(() -> validate(types(chain.subList(0, 64)))).doesNotThrowAnyException();
        assertThatThrownBy(() -> validate(types(chain))).hasMessageContaining("64 levels of subtyping");
    }

    @Test
    void aFunctionMayHave1000Parameters() {
        assertThatCode(() -> validate(types(List.of("60 e807" + "7f".repeat(1_000) + "00"))))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> validate(types(List.of("60 e907" + "7f".repeat(1_001) + "00"))))
                .hasMessageContaining("1001 parameters are over the limit of 1000");
    }
}
