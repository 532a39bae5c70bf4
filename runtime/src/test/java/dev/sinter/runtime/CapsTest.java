package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.runtime.TrapException.Kind;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapsTest {
    private static final Caps BRIEF = Caps.DEFAULT.withTime(Duration.ofMillis(20));
    private static final CompileOptions INTERRUPTIBLE = CompileOptions.DEFAULT.withInterruptible(true);

    private static final String ENDLESS = """
            (module
              (import "host" "f" (func $f))
              (memory 1 1 shared)
              (func $spin (export "spin") (loop (br 0)))
              (func $ping (export "tail") (return_call $pong))
              (func $pong (i32.atomic.store (i32.const 4) (i32.const 1)) (return_call $ping))
              (func $tree (param i32)
                (if (local.get 0) (then
                  (call $tree (i32.sub (local.get 0) (i32.const 1)))
                  (i32.atomic.store (i32.const 4) (i32.const 1))
                  (call $tree (i32.sub (local.get 0) (i32.const 1))))))
              (func (export "tree") (call $tree (i32.const 100)))
              (func (export "wait") (drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1))))
              (func (export "host") (call $f))
              (func $depth (export "depth") (param i32) (result i32)
                (if (result i32) (local.get 0)
                  (then (i32.rotl (call $depth (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
                  (else (i32.const 1)))))
            """;

    @ParameterizedTest
    @ValueSource(strings = {"spin", "tail", "tree", "wait", "host"})
    void theTimeCapEndsEveryEndlessCall(String export) {
        Imports imports = new Imports()
                .function("host", "f", new ExternType.Function(List.of(), List.of()), (caller, _) -> {
                    // Catching the trap must not buy more time.
                    assertTraps(Kind.OUT_OF_TIME, () -> caller.function("spin").call());
                    assertThat(caller.store().timeLeft()).contains(Duration.ZERO);
                    return null;
                });
        try (CompiledModule module = Modules.compile(ENDLESS, INTERRUPTIBLE);
                Instance instance = module.instantiate(imports, Caps.DEFAULT.withTime(Duration.ofMillis(500)))) {
            assertTraps(Kind.OUT_OF_TIME, () -> instance.function(export).call());
            assertThat(result(instance, "depth", 3)).isEqualTo(8);
        }
    }

    @Test
    void theTimeCapReachesLinkedInstancesAndStartFunctions() {
        try (Store store = new Store(BRIEF);
                CompiledModule spinner =
                        Modules.compile("(module (func $spin (export \"spin\") (loop (br 0))))", INTERRUPTIBLE);
                CompiledModule starter =
                        Modules.compile("(module (import \"a\" \"spin\" (func)) (start 0))", INTERRUPTIBLE)) {
            Imports imports = new Imports().addAll("a", store.instantiate(spinner, new Imports()));
            assertTraps(Kind.OUT_OF_TIME, () -> store.instantiate(starter, imports));
        }
    }

    @Test
    void aTimeCapRefusesCodeThatCannotBeStopped() {
        try (CompiledModule module = Modules.compile("(module)")) {
            assertThatThrownBy(() -> module.instantiate(new Imports(), BRIEF))
                    .isInstanceOf(LinkException.class)
                    .hasMessageContaining("withInterruptible");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void memoriesShareTheCap(boolean hasExplicitBounds) {
        String text = """
                (module
                  (memory $a (export "a") 1)
                  (memory $b (export "b") i64 2)
                  (func (export "grow") (param i32) (result i32) (memory.grow $a (local.get 0)))
                  (func (export "grow64") (param i64) (result i64) (memory.grow $b (local.get 0))))
                """;
        try (CompiledModule module =
                        Modules.compile(text, CompileOptions.DEFAULT.withExplicitBounds(hasExplicitBounds));
                Instance instance = module.instantiate(new Imports(), Caps.DEFAULT.withMemoryBytes(6 * 65_536 + 1))) {
            assertThat(result(instance, "grow", -1)).isEqualTo(-1);
            assertThat(result(instance, "grow64", 1L << 48)).isEqualTo(-1L);
            assertThat(result(instance, "grow", 4)).isEqualTo(-1);
            assertThat(result(instance, "grow", 2)).isEqualTo(1);
            assertThat(result(instance, "grow64", 1L)).isEqualTo(2L);
            assertThat(instance.memory("a").grow(1)).isEqualTo(-1);
            assertThat(instance.memory("b").pages()).isEqualTo(3);
            assertThatThrownBy(() -> module.instantiate(new Imports(), Caps.DEFAULT.withMemoryBytes(2 * 65_536)))
                    .isInstanceOf(LimitException.class)
                    .hasMessageContaining("raise the store's memory cap, which is 131072 bytes");
        }
    }

    @Test
    void tablesCountWithTheirRoomToGrow() {
        try (Store store = new Store(Caps.DEFAULT.withTableBytes(1 << 20))) {
            String text = "(module (memory 1) (table (export \"t\") 0 100000 funcref))";
            Instance first = Modules.instantiate(store, text, new Imports());
            assertThat(first.table("t").grow(100_000, null)).isZero();
            assertThatThrownBy(() -> Modules.instantiate(store, text, new Imports()))
                    .isInstanceOf(LimitException.class)
                    .hasMessageContaining("raise the store's table cap, which is 1048576 bytes");
            assertThatThrownBy(() -> store.newTable(new ExternType.Table(Size.atLeast(0), WasmType.FUNCREF)))
                    .isInstanceOf(LimitException.class);
        }
    }

    @Test
    void whatCanNeverFitIsAnException() {
        try (Store store = new Store()) {
            Size vast = new Size(-1, OptionalLong.empty(), true);
            assertThatThrownBy(() -> store.newMemory(new ExternType.Memory(vast, false)))
                    .isInstanceOf(LimitException.class);
            assertThatThrownBy(() -> store.newTable(new ExternType.Table(vast, WasmType.FUNCREF)))
                    .isInstanceOf(LimitException.class);
        }
    }
}
