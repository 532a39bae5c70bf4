package dev.sinter.ir.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormTest {
    private static final String EVERYTHING = """
            type @0 = (i32) -> i32
            type @1 = () -> (i32, i64, f32)
            type @2 = (i32) -> i32
            type @3 = (i64, v128, externref)
            memory @heap: min=1 max=2 shared import "env" "memory"
            memory @1: i64 min=0
            table @slots: funcref min=4
            table @1: externref i64 min=1 max=9 = (ref.null extern)
            global @base: i32 import "é \\"\\\\" "\\0a"
            global @"7 up": mut i32 = (global.get @base) (i32.const -4) (i32.add) stack_pointer
            global @2: f64 = (f64.const -nan:0x1)
            global @3: v128 = (v128.const 0x000102030405060708090a0b0c0d0e0f)
            symbol @buffer section=".bss" size=64
            symbol @weak = 0
            symbol @__stop_list section="list" end
            symbol @__heap_base landmark=heap_start
            elem @0 in @slots at (i32.const 1) = [@twin#1, @twin#2]
            elem @1 = funcref [(ref.func @3), (ref.null func)]
            elem @2 declared = []
            data @0 in @1 at (i64.const 0) = "a\\00\\ff\\";"
            data @1 = ""
            func @"operator()#1"() -> (i32, i64, f32) import "host" "three"
            func @twin#1(i32) -> i32 type=@2

            func @twin#2(%0: i32) -> i32 {
              %1, _, %2 = call @"operator()#1"()
              _, _, _ = call @"operator()#1"()
              switch %1, 1 => b2(%0, %2), 0 | 2 | default => b1, 3 => b2(%1, %2)
            b1:
              %3 = call_indirect @slots[%0](%1) type=@2
              branch %3, b3, b3
            b2(%4: i32, %5: f32):
              %6: i32 = select %4, %0, %1
              return_call @twin#1(%6)
            b3:
              return_call_indirect @slots[%3](%3) type=@0
            }

            func @3(%0: i64, %1: v128, %2: externref) {
              %3: i32 = data.address @buffer-4 base=thread
              %4: i64 = func.address @3
              %5 = i32.load8_u %3 offset=@buffer+8
              %6 = f64.const -0.0
              f64.store %0, %6 offset=18446744073709551615 align=2 memory=@1
              return
            }
            """;

    private static String reprint(String text) {
        ParsedProgram parsed = Parser.parse("test.ssa", text);
        parsed.bodies().values().forEach(body -> Verifier.verify(body, parsed.program()));
        return new Printer(parsed.program()).program(parsed::body);
    }

    @Test
    void everyConstructPrintsAsItWasRead() {
        assertThat(reprint(EVERYTHING)).isEqualTo(EVERYTHING);
    }

    @Test
    void carriageReturnsAndBlankLinesChangeNothing() {
        assertThat(reprint(EVERYTHING.replace("\n", " \r\n\r\n").strip())).isEqualTo(EVERYTHING);
    }

    @Test
    void theHeaderDeclaresImportsButNoOtherFunctions() {
        String header = new Printer(Parser.parse("test.ssa", EVERYTHING).program()).declarations();
        assertThat(header)
                .contains("memory @heap", "symbol @buffer", "\"three\"")
                .doesNotContain("twin");
        assertThat(Parser.parse("header.ssa", header).program().functions()).hasSize(1);
    }

    @Test
    void namesGiveWayToNumbersAndUnreachableBlocksVanish() {
        assertThat(reprint("""
                func @f(%n: i32) -> i32 { ; The exit stands before what it uses.
                  jump start
                dead:
                  %unused = i32.const 0
                  jump exit
                exit:
                  return %later
                start:
                  %later = global.get @g
                  jump exit
                }
                global @g: i32 = (i32.const 0xffffffff)
                """)).isEqualTo("""
                type @0 = (i32) -> i32
                global @g: i32 = (i32.const -1)

                func @f(%0: i32) -> i32 {
                  jump b2
                b1:
                  return %1
                b2:
                  %1 = global.get @g
                  jump b1
                }
                """);
    }

    @Test
    void everyOperationKeepsItsImmediates() {
        int covered = 0;
        for (Opcode opcode : Opcode.values()) {
            Program program = Parser.parse("test.ssa", EVERYTHING).program();
            long immediate = sampleImmediate(opcode);
            long extra = sampleExtra(opcode);
            // Handlers and objects need declarations of their own, and have files of their own in the cli module.
            boolean fits = !opcode.isCatch() && !opcode.isThrow() && Typing.namesFit(opcode, immediate, extra, program);
            FunctionType type = fits ? Typing.of(opcode, immediate, extra, program) : null;
            if (type != null && !opcode.has(Traits.TERMINATES) && opcode != Opcode.STACK_ADDRESS) {
                Body body = new Body(new FunctionType(type.parameters(), new int[0]), 0);
                int count = type.parameters().length;
                int value = body.create(opcode, Typing.resultType(type.results()), count, immediate, extra);
                IntStream.range(0, count).forEach(i -> body.setOperand(value, i, i));
                body.append(Body.ENTRY, value);
                program.functions().set(3, new Function(null, program.types().size(), null));
                program.types()
                        .add(DefinedType.plain(body.signature(), program.types().size()));
                String text = new Printer(program).program(index -> index == 3 ? body : null);
                Body read = Parser.parse("test.ssa", text).body(3);
                assertThat(List.of(read.opcode(value), read.type(value), read.immediate(value), read.extra(value)))
                        .isEqualTo(List.of(opcode, body.type(value), immediate, extra));
                assertThat(IntStream.range(0, read.operandCount(value)).map(i -> read.operand(value, i)))
                        .isEqualTo(IntStream.range(0, count).boxed().toList());
                covered++;
            }
        }
        assertThat(covered).isGreaterThan(490);
    }

    private static long sampleImmediate(Opcode opcode) {
        return switch (opcode.immediate()) {
            case NONE, ZERO_BYTE -> 0;
            case HEAP_TYPE -> HeapType.EXTERN;
            case V128_BITS -> 0x1f00_0102_0304_0510L;
            default -> 1;
        };
    }

    private static long sampleExtra(Opcode opcode) {
        return switch (opcode.immediate()) {
            case ACCESS -> Immediates.access(1, 0, 0);
            case LANE_ACCESS -> Immediates.access(0, 0, 1);
            case V128_BITS -> 0x0607_0809_0a0b_0c1eL;
            default -> 0;
        };
    }

    @Property(seed = "1")
    void literalsKeepTheirBits(@ForAll long bits, @ForAll boolean isSpecial) {
        long wide = isSpecial ? bits | 0x7ff0_0000_0000_0000L : bits;
        long narrow = (int) (isSpecial ? bits | 0x7f80_0000 : bits);
        Map.of(ValueType.I32, narrow, ValueType.F32, narrow, ValueType.I64, wide, ValueType.F64, wide)
                .forEach((type, value) -> assertThat(Literals.parse(type, Literals.print(type, value)))
                        .isEqualTo(value));
    }

    @ParameterizedTest
    @CsvSource({"-0.0, 80000000", "inf, 7f800000", "-nan, ffc00000", "nan:0x1, 7f800001", "1.4E-45, 00000001"})
    void floatsHaveTheseSpellings(String text, String digits) {
        int bits = Integer.parseUnsignedInt(digits, 16);
        assertThat(Literals.parse(ValueType.F32, text)).isEqualTo(bits);
        assertThat(Literals.print(ValueType.F32, bits)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            func @f() {/  return %x/}              # 2:10: value '%x' is not defined
            func @f() {/  jump out/}               # 2:8: block 'out' is not defined
            func @f() {/  call @g()/}              # 2:8: func '@g' is not declared
            func @f() {/  i32.plus/}               # 2:3: unknown operation 'i32.plus'
            func @f() {/  return                   # 3:1: expected '}', but found the end of the file
            func @f()/func @"f"()                  # 2:6: func '@f' is declared twice
            func @f(%a: i32, %a: i32) {/}          # 1:18: value '%a' is defined twice
            func @f() {/a:/a:/}                    # 3:1: block 'a' is defined twice
            func @f(i32) {/}                       # 1:8: a function with a body must name its parameters
            func @f(%a: int)                       # 1:13: expected a type, but found 'int'
            func @f(%a: i32) {/%b = i32.load %a/}  # 2:6: 'i32.load' needs a memory
            func @f(%a: i32) {/%b = select %a/}    # 2:6: 'select' needs the type of its result
            func @f() {/%a = call @f()/}           # 2:6: 'call' has 0 results, not 1
            func @f() {/%a: i64 = i32.const 0/}    # 2:1: '%a' has type i32
            func @f(%a: i32) {/switch %a, 1 => b, default => b/b:/} # 2:1: the switch lacks case '0'
            global @g: i32 = (i32.const 4294967296) # 1:29: expected a number of type i32
            global @g: f32 = (f32.const 1e99)      # 1:29: expected a number of type f32
            global @g: i32 = (i32.clz)             # 1:19: this operation cannot stand in a constant expression
            global @g: i32                         # 1:15: expected '=' and a first value, or 'import'
            data @d = "open                        # 1:16: the string does not end on its line
            data @d = "\\q"                        # 1:13: expected a quote, a backslash or two hexadecimal digits
            memory @m: min=1 ?                     # 1:18: unexpected character '?'
            func @f()/func @g() import "a" "b"     # 2:11: an imported func must stand before the defined ones
            module @m                              # 1:1: expected a declaration
            """)
    void faultsAreReportedWithTheirPlace(String lines, String message) {
        assertThatExceptionOfType(InputException.class)
                .isThrownBy(() -> Parser.parse("test.ssa", lines.replace('/', '\n')))
                .withMessageStartingWith("test.ssa:" + message);
    }

    @Test
    void anyMissingCharacterGivesAProgramOrAMessage() {
        int refused = 0;
        for (int i = 0; i < EVERYTHING.length(); i++) {
            try {
                Parser.parse("test.ssa", EVERYTHING.substring(0, i) + EVERYTHING.substring(i + 1));
            } catch (InputException refusal) {
                assertThat(refusal).hasMessageMatching("test.ssa:\\d+:\\d+: .+");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(EVERYTHING.length() / 2);
    }
}
