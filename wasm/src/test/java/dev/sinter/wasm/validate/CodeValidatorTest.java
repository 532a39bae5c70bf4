package dev.sinter.wasm.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.spec.Hex;
import dev.sinter.wasm.type.FunctionType;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeValidatorTest {
    /** One function of type () -> (), a tag, a 32-bit memory and a 64-bit one. */
    private static final String SECTIONS =
            "01 04 01600000  03 02 0100  05 05 02 0001 0401  0d 03 010000  0a 04 0102000b";

    private final CodeValidator validator =
            new CodeValidator(new ModuleDeclarations(ModuleReader.read(Hex.module(SECTIONS))));

    private void validate(String body, Relocations relocations) {
        validator.validate(FunctionType.NOTHING, new Code(Hex.slice(body), relocations));
    }

    private static Relocations site(int offset, RelocationType type, int target) {
        Relocations relocations = new Relocations(1);
        relocations.add(offset, type, target, 0);
        return relocations;
    }

    @Test
    void deepNestingWithAWideTableIsAccepted() {
        int depth = 100_000;
        ByteWriter out = new ByteWriter();
        out.bytes(Hex.slice("00" + "027f".repeat(depth) + "4100 4100 0e"));
        out.u32(depth - 1);
        IntStream.range(0, depth).forEach(out::u32);
        out.bytes(Hex.slice("0b".repeat(depth) + "1a 0b"));

        assertThatCode(() -> validator.validate(FunctionType.NOTHING, Code.of(out.toSlice())))
                .doesNotThrowAnyException();
    }

    /** Faults that the specification's suite does not have in binary form. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00 4100 4200 6a 1a 0b           | 0x5: i32.add: type mismatch: expected i32, found i64
            00 1c 00 0b                     | invalid result arity 0
            00 05 0b                        | else: there is no open if
            00 0240 0700 0b 0b              | catch: there is no open try
            00 0640 19 19 0b 0b             | catch_all: there is no open try
            00 0640 0700 1800 0b            | delegate: there is no open try
            00 4100 fe10 00 00 1a 0b        | atomic alignment must be natural
            00 4100 28 3f 00 1a 0b          | alignment must not be larger than natural
            00 4200 4100 4200 fc0a 0100 0b  | memory.copy: type mismatch: expected i32, found i64
            00 20 ffffffff0f 1a 0b          | unknown local 4294967295
            01 01 6301 0b                   | locals: unknown type 1
            01 d18603 7f 0b                 | 50001 locals are over the limit
            00 0b 01                        | code follows the end of the function
            00 0240 0b                      | unexpected end
            """)
    void aFaultIsNamedAndLeavesTheValidatorUsable(String body, String cause) {
        assertThatThrownBy(() -> validate(body, Relocations.NONE))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
        assertThatCode(() -> validate("00 0b", Relocations.NONE)).doesNotThrowAnyException();
    }

    @Test
    void aRelocatedIndexIsItsTarget() {
        assertThatCode(() -> validate("00 10 ff80808000 0b", site(2, RelocationType.FUNCTION_INDEX_LEB, 0)))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> validate("00 10 8080808000 0b", site(2, RelocationType.FUNCTION_INDEX_LEB, 5)))
                .hasMessageContaining("unknown function 5");
    }

    @ParameterizedTest
    @CsvSource({
        "4100 28 42 00, MEMORY_ADDR_LEB, MEMORY_ADDR_LEB64",
        "4200 28 42 01, MEMORY_ADDR_LEB64, MEMORY_ADDR_LEB",
        "4100 28 42 00, MEMORY_ADDR_LEB, MEMORY_ADDR_SLEB"
    })
    void anAddressRelocationMustFitItsMemory(String load, RelocationType right, RelocationType wrong) {
        String body = "00" + load + "00 1a 0b";

        assertThatCode(() -> validate(body, site(6, right, 0))).doesNotThrowAnyException();
        assertThatThrownBy(() -> validate(body, site(6, wrong, 0)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("relocation " + wrong + " does not fit");
    }

    @Test
    void featuresAddUpOverBodies() {
        validate("00 4100 c0 1a 0b", Relocations.NONE);
        validate("01 01 7b 0b", Relocations.NONE);

        assertThat(validator.features()).containsExactly(Feature.MVP, Feature.SIGN_EXTENSION, Feature.SIMD);
    }
}
