package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sinter.cli.spec.ScriptRunner;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.V128;
import dev.sinter.runtime.WasmFunction;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Bounds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kinds of fault that compilers to x86-64 are known for, at each level and with each kind of bounds. */
class NativeHazardsTest {
    private static final String BUILDS = "dev.sinter.cli.NativeBuild#all";
    private static final int PAGE = 65_536;

    /** What a careless compiler leaves in the upper half of a register. */
    private static final long DIRT = 0xdead_beefL << 32;

    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    private Instance instantiate(NativeBuild build, String fields) throws IOException {
        try (CompiledModule module = build.compile(here.assemble("hazard.wasm", "(module " + fields + ")"))) {
            return module.instantiate(new Imports());
        }
    }

    private static String repeat(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining("\n"));
    }

    /** Each expression comes to 8 for its x only if it wraps. An offset, though, does not wrap. */
    @ParameterizedTest
    @MethodSource(BUILDS)
    void anAddressWrapsAt32Bits(NativeBuild build) throws IOException {
        Map<String, Integer> addresses = new TreeMap<>(Map.of(
                "(i32.shl X (i32.const 3))", 0xe000_0001,
                "(i32.shl X (i32.const 1))", 0x8000_0004,
                "(i32.mul X (i32.const 3))", 0x5555_5558,
                "(i32.add X (i32.const 16))", -8,
                "(i32.add X (i32.const -16))", 24,
                "(i32.sub X (i32.const 0x7fffffff))", 0x8000_0007,
                "(i32.add X X)", 0x8000_0004,
                "(i32.add X (i32.shl X (i32.const 2)))", 0x6666_6668,
                "(i32.add (i32.shl X (i32.const 2)) (i32.const 12))", 0x3fff_ffff,
                "(i32.add (i32.or X (i32.const 1)) (i32.const 9))", -2));
        StringBuilder text = new StringBuilder("""
                (memory $narrow 1) (memory $wide i64 1) (memory $other 1)
                (func (export "offset") (param i32) (result i32) (i32.load offset=16 (local.get 0)))
                """);
        addresses
                .keySet()
                .forEach(address -> text.append("""
                (func (export "%s") (param i32 i32) (result i32 i32 i32 i32)
                  (i32.store8 (i32.const 8) (local.get 1))
                  (i32.store8 $wide (i64.const 8) (local.get 1))
                  (i32.store8 $other %s (local.get 1))
                  (i32.load8_u %<s)
                  (i32.load8_u $wide (i64.extend_i32_u %<s))
                  (i32.load8_u $other (i32.const 8))
                  (i32.store8 offset=1 %<s (local.get 1))
                  (i32.load8_u (i32.const 9)))
                """.formatted(address, address.replace("X", "(local.get 0)"))));
        try (Instance instance = instantiate(build, text.toString())) {
            int value = 0;
            for (Map.Entry<String, Integer> address : addresses.entrySet()) {
                assertThat(instance.function(address.getKey()).call(address.getValue(), ++value))
                        .as(address.getKey())
                        .containsOnly(value);
            }
            assertThatThrownBy(() -> instance.function("offset").call(-8)).hasMessage("out of bounds memory access");
        }
    }

    /** Each operand of each operation comes from the last bytes of memory. Only a guard page shows a wider read. */
    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void aFusedLoadReadsNoFurtherThanItsOwnBytes(String level) throws IOException {
        StringBuilder text = new StringBuilder("(memory (export \"memory\") 1)");
        for (Opcode opcode : Opcode.values()) {
            FunctionType type = opcode.signature();
            boolean hasLane = opcode.immediate() == Immediate.LANE;
            if (type != null
                    && opcode.isEncodable()
                    && !ScriptRunner.UNCOVERED.contains(opcode.feature())
                    && opcode.feature() != Feature.RELAXED_SIMD
                    && (hasLane || opcode.immediate() == Immediate.NONE)) {
                text.append(fusions(opcode.text() + (hasLane ? " 0" : ""), type));
            }
        }
        for (int type : new int[] {ValueType.I32, ValueType.I64, ValueType.F32, ValueType.F64, ValueType.V128}) {
            text.append(fusions("select", new FunctionType(new int[] {type, type, ValueType.I32}, new int[] {type})));
        }
        try (Instance instance = instantiate(new NativeBuild(level, Bounds.GUARD, false, List.of()), text.toString())) {
            instance.memory("memory").segment().fill((byte) 0x3f);
            assertThat(instance.exports()).hasSizeGreaterThan(2000);
            instance.exports().forEach((name, export) -> {
                if (export instanceof WasmFunction function) {
                    V128 vector = new V128(5, 6);
                    assertThat(function.call(PAGE - Integer.parseInt(name.substring(0, 1)), 1, 2L, 3f, 4d, vector))
                            .as(name)
                            .isEqualTo(function.call(0, 1, 2L, 3f, 4d, vector));
                }
            });
        }
    }

    /** A function for each operand and each load that can give it, whose name starts with the load's width. */
    private static String fusions(String operation, FunctionType type) {
        List<String> operands =
                IntStream.of(type.parameters()).mapToObj(ValueType::text).toList();
        StringBuilder text = new StringBuilder();
        for (int loaded = 0; loaded < operands.size(); loaded++) {
            int position = loaded;
            loads(operands.get(loaded))
                    .forEach((load, width) -> text.append("""
                    (func (export "%d bytes by %s into operand %d of %s %s")
                      (param $at i32) (param $i32 i32) (param $i64 i64) (param $f32 f32) (param $f64 f64)
                      (param $v128 v128) (result %s) %s %s)
                    """.formatted(
                            width,
                            load,
                            position,
                            operation,
                            operands,
                            ValueType.text(type.results()[0]),
                            repeat(
                                    operands.size(),
                                    i -> i == position ? "local.get $at " + load : "local.get $" + operands.get(i)),
                            operation)));
        }
        return text.toString();
    }

    private static Map<String, Integer> loads(String type) {
        return new TreeMap<>(
                switch (type) {
                    case "i32" ->
                        Map.of("i32.load", 4, "i32.load8_u", 1, "i32.load16_s", 2, "f32.load i32.reinterpret_f32", 4);
                    case "i64" -> Map.of("i64.load", 8, "i64.load32_u", 4, "i64.load8_s", 1);
                    case "f32" -> Map.of("f32.load", 4, "i32.load f32.reinterpret_i32", 4);
                    case "f64" -> Map.of("f64.load", 8);
                    default ->
                        Map.of(
                                "v128.load32_zero",
                                4,
                                "v128.load64_zero",
                                8,
                                "v128.load8x8_u",
                                8,
                                "f32.load f32x4.splat",
                                4);
                });
    }

    /** Each load is in a function of its own, and its user is an instruction that can read memory. */
    @ParameterizedTest
    @MethodSource(BUILDS)
    void aFusedLoadKeepsItsPlaceInTheCallStack(NativeBuild build) throws IOException {
        List<String> uses = List.of(
                "i32.load local.get 0 i32.mul global.set $i32",
                "i32.load8_u i32.const 3 i32.eq global.set $i32",
                "i32.load16_s if i32.const 1 global.set $i32 end",
                "i32.load i32.const 0x300 i32.and if i32.const 1 global.set $i32 end",
                "i32.load i32.const 1 i32.add i32.store",
                "i32.load i32x4.splat global.set $v128",
                "f32.load f64.promote_f32 global.set $f64",
                "v128.load64_zero i16x8.extend_low_i8x16_s global.set $v128");
        String text = """
                (memory 1) (global $i32 (export "i32") (mut i32) (i32.const 0))
                (global $f64 (export "f64") (mut f64) (f64.const 0))
                (global $v128 (export "v128") (mut v128) (v128.const i64x2 0 0))
                """
                + repeat(uses.size(), i -> {
                    String[] parts = uses.get(i).split(" ", 2);
                    return """
                    (func $load%d (export "load%1$d") (param i32) (result %s) local.get 0 %s)
                    (func (export "use %1$d") (param i32) local.get 0 (call $load%1$d (local.get 0)) %s return)
                    """.formatted(i, parts[0].split("\\.", 2)[0], parts[0], parts[1]);
                });
        try (Instance instance = instantiate(build, text)) {
            for (int i = 0; i < uses.size(); i++) {
                WasmFunction use = instance.function("use " + i);
                assertThat(catchThrowableOfType(TrapException.class, () -> use.call(PAGE))
                                .wasmStack())
                        .as(uses.get(i))
                        .containsExactly("load" + i, "use " + i);
            }
        }
    }

    /** More values than registers live across a call, in a frame whose place on the stack was full of ones. */
    @ParameterizedTest
    @MethodSource(BUILDS)
    void aZeroExtensionSurvivesASpill(NativeBuild build) throws IOException {
        int count = 24;
        List<String> narrowed = List.of(
                "(i32.wrap_i64 X)",
                "(i32.extend8_s (i32.wrap_i64 X))",
                "(i32.wrap_i64 (i64.shr_s X (i64.const 32)))",
                "(i32.sub (i32.const 0) (i32.wrap_i64 X))");
        String text = """
                (memory 1) (data (i32.const 200) "\\07") (table (export "table") funcref (elem $nothing)) (func $nothing)
                (func (export "soil") (param $x i64) (result %s) %s (call_indirect (i32.const 0)))
                (func (export "spill") (param $x i64) (result %1$s i32) (local %s) (local $at i32)
                  (local.set $at (i32.wrap_i64 (local.get $x)))
                  %s
                  (call_indirect (i32.const 0))
                  %s
                  (i32.load8_u (local.get $at)))
                """.formatted(
                "i64 ".repeat(count),
                repeat(count, i -> "(i64.xor (local.get $x) (i64.const %d))".formatted(i)),
                "i32 ".repeat(count),
                repeat(
                        count,
                        i -> "(local.set %d %s)"
                                .formatted(
                                        i + 1,
                                        narrowed.get(i % 4)
                                                .replace("X", "(i64.add (local.get $x) (i64.const %d))".formatted(i)))),
                repeat(count, i -> "(i64.extend_i32_u (local.get %d))".formatted(i + 1)));
        try (Instance instance = instantiate(build, text)) {
            instance.function("soil").call(-1L);
            Object[] results = instance.function("spill").call(DIRT + 200);
            for (int i = 0; i < count; i++) {
                int[] expected = {200 + i, (byte) (200 + i), (int) (DIRT >> 32), -200 - i};
                assertThat(results[i]).as(narrowed.get(i % 4)).isEqualTo(Integer.toUnsignedLong(expected[i % 4]));
            }
            assertThat(results[count]).isEqualTo(7);
        }
    }

    /** The index does not change in the loop, so all but the check could move out of it. */
    @ParameterizedTest
    @MethodSource(BUILDS)
    void aJumpTableIsReadOnlyWithinItsRange(NativeBuild build) throws IOException {
        int cases = 12;
        String text = """
                (global $sum (mut i32) (i32.const 0))
                (func (export "sum") (param $index i64) (param $turns i32) (result i32)
                  (global.set $sum (i32.const 0))
                  (loop $again
                    (block $next %s (br_table %s $next (i32.wrap_i64 (local.get $index))) %s)
                    (br_if $again (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
                  (global.get $sum))
                """.formatted(
                        "(block ".repeat(cases),
                        repeat(cases, Integer::toString),
                        repeat(
                                cases,
                                i -> ") (global.set $sum (i32.add (global.get $sum) (i32.const %d))) (br $next)"
                                        .formatted(i + 1)));
        try (Instance instance = instantiate(build, text)) {
            for (int index :
                    new int[] {0, 5, cases - 1, cases, 1 << 28, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE, -1}) {
                assertThat(instance.function("sum").call(DIRT | Integer.toUnsignedLong(index), 3))
                        .as("case %d", index)
                        .containsExactly(index >= 0 && index < cases ? 3 * (index + 1) : 0);
            }
        }
    }
}
