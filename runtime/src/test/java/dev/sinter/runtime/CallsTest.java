package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.instantiate;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.api.Level;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Calls from Java, in each of the three ways. */
class CallsTest {
    private static final String ECHO = """
            (module
              (func $add (export "add") (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))
              (func (export "nothing"))
              (func (export "long") (param i64) (result i64) (i64.xor (local.get 0) (i64.const -1)))
              (func (export "float") (param f32) (result f32) (f32.neg (local.get 0)))
              (func (export "mix") (param i32 f64 i64 f32) (result f64)
                (f64.add (f64.sub (local.get 1) (f64.convert_i32_s (local.get 0)))
                         (f64.mul (f64.convert_i64_s (local.get 2)) (f64.promote_f32 (local.get 3)))))
              (func (export "twice") (param v128) (result v128) (i64x2.add (local.get 0) (local.get 0)))
              (func (export "same") (param externref) (result externref) (local.get 0))
              (func (export "adder") (result funcref) (ref.func $add))
              (func (export "reverse") (param i32 i64 f32 f64 v128 funcref externref)
                (result externref funcref v128 f64 f32 i64 i32)
                (local.get 6) (local.get 5) (local.get 4) (local.get 3) (local.get 2) (local.get 1) (local.get 0)))
            """;

    interface Arithmetic {
        int add(int a, int b);

        default int triple(int a) {
            return add(a, add(a, a));
        }
    }

    public interface Echo extends Arithmetic {
        void nothing();

        double mix(int a, double b, long c, float d);

        V128 twice(V128 vector);

        Object same(Object object);

        @Override
        String toString();
    }

    interface Mistyped {
        long add(int a, int b);
    }

    @Test
    void handlesHaveExactTypes() throws Throwable {
        try (Instance echo = instantiate(ECHO)) {
            echo.function("nothing").handle().invokeExact();
            assertThat((int) echo.function("add").handle().invokeExact(-1, 43)).isEqualTo(42);
            assertThat((long) echo.function("long").handle().invokeExact(1L << 40))
                    .isEqualTo(~(1L << 40));
            assertThat((double) echo.function("mix").handle().invokeExact(1, 0.5, 3L, 4f))
                    .isEqualTo(11.5);
            assertThat((V128) echo.function("twice").handle().invokeExact(new V128(1, -2)))
                    .isEqualTo(new V128(2, -4));
            assertThat((Object) echo.function("same").handle().invokeExact((Object) this))
                    .isSameAs(this);
            assertThat((WasmFunction) echo.function("adder").handle().invokeExact())
                    .isSameAs(echo.function("add"));
        }
    }

    @Test
    void signallingNanKeepsItsBits() throws Throwable {
        try (Instance echo = instantiate(ECHO)) {
            float nan = Float.intBitsToFloat(0x7f80_0001);
            assertThat(Float.floatToRawIntBits(
                            (float) echo.function("float").handle().invokeExact(nan)))
                    .isEqualTo(0xff80_0001);
            assertThat(Float.floatToRawIntBits((Float) result(echo, "float", nan)))
                    .isEqualTo(0xff80_0001);
        }
    }

    @Test
    void severalResultsOfEveryType() throws Throwable {
        try (Instance echo = instantiate(ECHO)) {
            WasmFunction reverse = echo.function("reverse");
            List<Object> values = List.of(1, 2L, 3f, 4.0, new V128(5, 6), reverse, "seven");
            assertThat(reverse.call(values.toArray())).containsExactlyElementsOf(values.reversed());
            assertThat((Object[]) reverse.handle().invokeWithArguments(values))
                    .containsExactlyElementsOf(values.reversed());
            assertThat(reverse.call(1, 2L, 3f, 4.0, new V128(5, 6), null, null)).startsWith(null, null);
        }
    }

    @Test
    void aThousandValuesPassBoxed() {
        String types = " i64".repeat(1000);
        String body = IntStream.range(0, 1000)
                .mapToObj(i -> "(local.get " + (999 - i) + ")")
                .collect(Collectors.joining());
        try (Instance wide =
                instantiate("(module (func (export \"f\") (param" + types + ") (result" + types + ")" + body + "))")) {
            List<Long> values =
                    LongStream.range(0, 1000).map(i -> i << 33).boxed().toList();
            assertThat(wide.function("f").call(values.toArray())).containsExactlyElementsOf(values.reversed());
            assertThatThrownBy(() -> wide.function("f").handle()).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void interfacesCallExports() {
        try (Instance instance = instantiate(ECHO)) {
            assertThat(instance.as(Arithmetic.class).triple(14)).isEqualTo(42);
            Echo echo = instance.as(Echo.class);
            echo.nothing();
            assertThat(echo.add(1, 2)).isEqualTo(3);
            assertThat(echo.mix(1, 0.5, 3L, 4f)).isEqualTo(11.5);
            assertThat(echo.twice(new V128(1, 2))).isEqualTo(new V128(2, 4));
            assertThat(echo.same(null)).isNull();
        }
    }

    @Test
    void misuseSaysWhatWasExpected() {
        try (Instance echo = instantiate(ECHO);
                Instance other = instantiate(ECHO)) {
            assertMisuse(() -> echo.function("add").call(1), "expected values of the types [i32, i32], and got 1");
            assertMisuse(() -> echo.function("add").call(1, 2L), "expected Integer for i32, and got java.lang.Long");
            assertMisuse(() -> echo.function("sub"), "the module exports no function named \"sub\"");
            assertMisuse(() -> echo.memory("add"), "is no memory, but func [i32, i32] -> [i32]");
            assertMisuse(() -> echo.as(Mistyped.class), "is (int,int)long, and the export needs (int,int)int");
            assertMisuse(() -> echo.as(String.class), "is not an interface");
            assertMisuse(
                    () -> echo.function("reverse").call(1, 2L, 3f, 4.0, new V128(5, 6), other.function("add"), null),
                    "belongs to another store");
            assertThatThrownBy(() -> echo.function("same").call((Object[]) null))
                    .hasMessageContaining("call((Object) null)");
            assertThat(result(echo, "add", 1, 2)).isEqualTo(3);
        }
    }

    private static void assertMisuse(Runnable misuse, String message) {
        assertThatThrownBy(misuse::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void badModulesAreRefusedWithTheReason() {
        byte[] module = Modules.assemble(ECHO);
        assertThatThrownBy(() -> CompiledModule.compile(Arrays.copyOf(module, 40)))
                .isInstanceOf(CompileException.class)
                .hasMessageStartingWith("module: at offset");
        assertThatThrownBy(() -> CompiledModule.compile(
                        Modules.assemble("(module (func (export \"f\") (param%s)))".formatted(" i32".repeat(1001)))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("1000");
    }

    @ParameterizedTest
    @EnumSource
    void everyLevelCompiles(Level level) {
        CompileOptions options = CompileOptions.DEFAULT.withLevel(level).withThreads(2);
        try (CompiledModule module = CompiledModule.compile(Modules.assemble(ECHO), options);
                Instance echo = module.instantiate(new Imports())) {
            assertThat(module.exports().keySet()).startsWith("add", "nothing", "long");
            assertThat(result(echo, "mix", 1, 0.5, 3L, 4f)).isEqualTo(11.5);
        }
    }
}
