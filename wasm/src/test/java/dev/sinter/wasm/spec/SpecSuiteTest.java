package dev.sinter.wasm.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.validate.ModuleValidator;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SpecSuiteTest {
    /** Where Sinter words a reason for invalidity in its own way. The others match the suite's words. */
    private static final Map<String, String> WORDING = Map.of(
            "array type is not numeric or vector", "expected an array of numbers or vectors",
            "array types do not match", "array.copy: type mismatch",
            "unknown elem segment 0", "unknown element segment 0",
            "unknown elem segment 4", "unknown element segment 4");

    /** The reasons for modules that have another fault before the one that the suite names, or instead of it. */
    private static final Map<String, String> OTHER_FAULTS = Map.of(
            "align.116.wasm", "offset out of range",
            "ref.11.wasm", "if: type mismatch",
            "select.2.wasm", "select: type mismatch");

    @Test
    void theSuiteIsWhole() {
        assertThat(SpecSuite.scripts()).hasSizeGreaterThanOrEqualTo(259);
    }

    @TestFactory
    Stream<DynamicTest> validModulesPassAndOthersAreRefused() {
        return SpecSuite.scripts().stream()
                .map(script -> DynamicTest.dynamicTest(
                        script.name(), () -> assertThat(script.modules()).allSatisfy(SpecSuiteTest::check)));
    }

    private static void check(SpecScript.ModuleFile file) {
        Source source = file.source();
        if (file.isValid()) {
            checkRoundTrip(source);
            return;
        }
        // A malformed file is often so in two ways, and which is met first depends on the decoder.
        String reason = file.command().equals("assert_invalid") ? file.reason().split(":", -1)[0] : "";
        assertThatThrownBy(() -> ModuleValidator.validate(ModuleReader.read(source), source), "%s", file)
                .isExactlyInstanceOf(InputException.class)
                .hasMessageStartingWith(source.name() + ": at offset 0x")
                .hasMessageContaining(OTHER_FAULTS.getOrDefault(source.name(), WORDING.getOrDefault(reason, reason)));
    }

    private static void checkRoundTrip(Source source) {
        WasmModule module = ModuleReader.read(source);
        Set<Feature> features = ModuleValidator.validate(module, source);
        Source written = new Source(source.name() + " rewritten", ModuleWriter.write(module));
        WasmModule reread = ModuleReader.read(written);

        assertThat(ModuleValidator.validate(reread, written)).isEqualTo(features);
        assertThat(written.bytes().length).isLessThanOrEqualTo(source.bytes().length);
        assertThat(content(reread)).isEqualTo(content(module));
    }

    /** A value that is equal for two modules if they say the same, wherever their bytes lie. */
    private static Object content(Object part) {
        return switch (part) {
            case null -> "none";
            case Slice slice -> ByteBuffer.wrap(slice.toArray());
            case int[] numbers -> IntArrayList.wrap(numbers);
            case List<?> list -> list.stream().map(SpecSuiteTest::content).toList();
            // The section that a custom one follows may be empty, and is then left out.
            case CustomSection custom -> List.of(custom.name(), content(custom.payload()));
            case Record record ->
                Stream.of(record.getClass().getRecordComponents())
                        .map(component -> List.of(component.getName(), content(valueOf(component, record))))
                        .toList();
            default -> part;
        };
    }

    private static Object valueOf(RecordComponent component, Record record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(component.toString(), e);
        }
    }
}
