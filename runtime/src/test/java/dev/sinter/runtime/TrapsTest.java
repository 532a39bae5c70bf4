package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.api.Level;
import dev.sinter.runtime.TrapException.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrapsTest {
    private static final String LIBRARY = """
            (module
              (memory 1)
              (table 2 funcref)
              (func $load (param i32) (result i32) (i32.load offset=0xfffffff0 (local.get 0)))
              (func $peek (export "peek") (param i32) (result i32) (i32.load (local.get 0)))
              (func $far (export "far") (param i32) (result i32) (i32.add (call $load (local.get 0)) (i32.const 1)))
              (func $divide (export "divide") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
              (func $dispatch (export "dispatch") (param i32) (call_indirect (local.get 0)))
              (func $deep (export "deep") (param i32) (result i32)
                (if (result i32) (local.get 0)
                  (then (i32.add (i32.load (i32.const 0)) (i32.rotl (call $deep (i32.sub (local.get 0) (i32.const 1))) (i32.const 1))))
                  (else (i32.const 0)))))
            """;

    private static final String CLIENT = """
            (module
              (import "library" "far" (func $far (param i32) (result i32)))
              (func $inner (param i32) (result i32) (i32.mul (call $far (local.get 0)) (i32.const 3)))
              (func $outer (export "outer") (param i32) (result i32) (i32.add (call $inner (local.get 0)) (i32.const 5))))
            """;

    @ParameterizedTest
    @CsvSource({"O0, false", "O1, true", "O2, false", "O2, true"})
    void aTrapNamesItsCauseAndStack(Level level, boolean hasExplicitBounds) {
        CompileOptions options = CompileOptions.DEFAULT.withLevel(level).withExplicitBounds(hasExplicitBounds);
        try (Store store = new Store();
                CompiledModule libraryModule = Modules.compile(LIBRARY, options);
                CompiledModule clientModule = Modules.compile(CLIENT, options)) {
            Instance library = store.instantiate(libraryModule, new Imports());
            Instance client = store.instantiate(clientModule, new Imports().addAll("library", library));

            TrapException trap = assertTraps(Kind.MEMORY_BOUNDS, () -> result(client, "outer", -1));
            assertThat(trap).hasMessage("out of bounds memory access");
            assertThat(trap.wasmStack()).containsExactly("load", "far", "inner", "outer");
            assertThat(trap.getStackTrace()[0].getMethodName()).isEqualTo("load");

            assertTraps(Kind.MEMORY_BOUNDS, () -> result(library, "peek", 65_533));
            assertThat(assertTraps(Kind.DIVISION_BY_ZERO, () -> result(library, "divide", 1, 0))
                            .wasmStack())
                    .containsExactly("divide");
            assertTraps(Kind.INTEGER_OVERFLOW, () -> result(library, "divide", Integer.MIN_VALUE, -1));
            assertTraps(
                    Kind.UNINITIALIZED_ELEMENT,
                    () -> library.function("dispatch").call(1));
            assertTraps(
                    Kind.UNDEFINED_ELEMENT, () -> library.function("dispatch").call(2));
            assertThat(result(library, "peek", 65_532)).isEqualTo(0);
        }
    }

    @Test
    void theStackIsAsDeepAsItsCap() {
        try (CompiledModule module = Modules.compile(LIBRARY);
                Instance small = module.instantiate(new Imports(), Caps.DEFAULT.withStackBytes(64 << 10));
                Instance large = module.instantiate(new Imports())) {
            assertThat(result(large, "deep", 50_000)).isEqualTo(0);
            TrapException trap = assertTraps(Kind.STACK_EXHAUSTED, () -> result(small, "deep", 50_000));
            assertThat(trap.wasmStack()).containsOnly("deep").hasSizeBetween(1000, 1100);
            assertThat(result(small, "deep", 100)).isEqualTo(0);
            assertTraps(Kind.STACK_EXHAUSTED, () -> result(large, "deep", -1));
        }
    }
}
