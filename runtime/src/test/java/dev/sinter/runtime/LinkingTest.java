package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.instantiate;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.ValueLayout;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Instances linked to each other, and to what the host makes. */
class LinkingTest {
    private static final ExternType.Table FUNCTIONS = new ExternType.Table(Size.between(2, 4), WasmType.FUNCREF);

    private static Imports environment(Store store) {
        return new Imports()
                .add("env", "memory", store.newMemory(new ExternType.Memory(Size.between(1, 3), false)))
                .add("env", "table", store.newTable(FUNCTIONS))
                .add("env", "global", store.newGlobal(new ExternType.Global(WasmType.I64, true), 5L))
                .function("env", "function", IntConsumer.class, _ -> {});
    }

    @Test
    void hostAndInstanceShareTheirState() {
        String text = """
                (module
                  (import "env" "memory" (memory 1))
                  (import "env" "table" (table 1 funcref))
                  (import "env" "global" (global $g (mut i64)))
                  (export "memory" (memory 0)) (export "table" (table 0)) (export "global" (global 0))
                  (elem (i32.const 1) $bump)
                  (func $bump (param f32) (result i64)
                    (global.set $g (i64.add (global.get $g) (i64.load (i32.const 65536))))
                    (global.get $g))
                  (func (export "call") (param i32) (result i64)
                    (call_indirect (param f32) (result i64) (f32.const 0) (local.get 0)))
                  (func (export "grow") (param i32) (result i32) (table.grow 0 (ref.null func) (local.get 0))))
                """;
        try (Store store = new Store()) {
            Instance instance = instantiate(store, text, environment(store));
            Table table = instance.table("table");
            assertThat(table.type()).isEqualTo(FUNCTIONS);
            assertThat(instance.memory("memory").grow(1)).isEqualTo(1);
            instance.memory("memory").segment().set(ValueLayout.JAVA_LONG, 65_536, 10);

            WasmFunction bump = (WasmFunction) table.get(1);
            assertThat(bump.type()).hasToString("func [f32] -> [i64]");
            assertThat(bump.call(0f)).containsExactly(15L);
            assertThat(instance.global("global").get()).isEqualTo(15L);

            instance.global("global").set(100L);
            assertThat(table.grow(1, bump)).isEqualTo(2);
            assertThat(result(instance, "call", 2)).isEqualTo(110L);
            table.set(2, null);
            assertTraps(TrapException.Kind.UNINITIALIZED_ELEMENT, () -> result(instance, "call", 2));

            assertThat(result(instance, "grow", 2)).isEqualTo(-1);
            assertThat(result(instance, "grow", 1)).isEqualTo(3);
            assertThat(table.grow(1, null)).isEqualTo(-1);
            assertThat(table.grow(-1, null)).isEqualTo(-1);
            assertThatThrownBy(() -> table.get(4)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> table.set(0, "text")).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void exportedGlobalsAndTablesHoldEveryType() {
        String text = """
                (module
                  (global (export "vector") v128 (v128.const i64x2 1 2))
                  (global (export "object") (mut externref) (ref.null extern))
                  (table (export "objects") 1 externref)
                  (func (export "move") (table.set 0 (i32.const 0) (global.get 1))))
                """;
        try (Instance instance = instantiate(text)) {
            assertThat(instance.global("vector").get()).isEqualTo(new V128(1, 2));
            assertThatThrownBy(() -> instance.global("vector").set(new V128(0, 0)))
                    .isInstanceOf(UnsupportedOperationException.class);
            instance.global("object").set(this);
            instance.function("move").call();
            assertThat(instance.table("objects").get(0)).isSameAs(this);
            assertThat(instance.table("objects").grow(1000, "more")).isEqualTo(1);
            assertThat(instance.table("objects").get(1000)).isEqualTo("more");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory   | (memory 2)               | must be memory 2, and is memory 1 3
            memory   | (memory 1 2)             | must be memory 1 2, and is memory 1 3
            memory   | (memory 1 3 shared)      | must be memory 1 3 shared, and is memory 1 3
            memory   | (memory i64 1)           | must be memory i64 1, and is memory 1 3
            table    | (table 3 funcref)        | must be table 3 funcref, and is table 2 4 funcref
            table    | (table 1 externref)      | must be table 1 externref, and is table 2 4 funcref
            global   | (global i64)             | must be global i64, and is global (mut i64)
            global   | (func)                   | must be func [] -> [], and is global (mut i64)
            function | (func (param i64))       | must be func [i64] -> [], and is a method of type (int)void
            function | (global i32)             | must be global i32, and is a method of type (int)void
            """)
    void mismatchesAreNamed(String name, String type, String message) {
        try (Store store = new Store()) {
            assertThatThrownBy(() -> instantiate(
                            store, "(module (import \"env\" \"" + name + "\" " + type + "))", environment(store)))
                    .isInstanceOf(LinkException.class)
                    .hasMessage("incompatible import type: \"env\" \"" + name + "\" " + message);
        }
    }

    @Test
    void everyMissingImportIsListed() {
        assertThatThrownBy(() -> instantiate("(module (import \"a\" \"b\" (func)) (import \"a\" \"c\" (memory 1)))"))
                .isInstanceOf(LinkException.class)
                .hasMessage("""
                        unknown import: "a" "b", of type func [] -> []
                        unknown import: "a" "c", of type memory 1""");
    }

    @Test
    void aHintNamesWasiUnlessItIsThere() {
        String text = "(module (import \"wasi_snapshot_preview1\" \"sock_open\" (func)))";
        assertThatThrownBy(() -> instantiate(text)).hasMessageEndingWith("new Wasi().addTo(imports)");
        assertThatThrownBy(() -> instantiate(text, new Wasi().addTo(new Imports())))
                .isInstanceOf(LinkException.class)
                .hasMessageNotContaining("hint");
    }

    @Test
    void importsStayWithinTheirStore() {
        try (Store store = new Store()) {
            assertThatThrownBy(() -> instantiate("(module (import \"env\" \"memory\" (memory 1)))", environment(store)))
                    .isInstanceOf(LinkException.class)
                    .hasMessageContaining("belongs to another store");
        }
    }

    @Test
    void guardedCodeRefusesAMemoryWithoutGuards() {
        try (CompiledModule owner = Modules.compile(
                        "(module (memory (export \"m\") 1 1))", CompileOptions.DEFAULT.withExplicitBounds(true));
                Instance instance = owner.instantiate(new Imports())) {
            Imports imports = new Imports().addAll("owner", instance);
            assertThatThrownBy(() ->
                            instantiate(instance.store(), "(module (import \"owner\" \"m\" (memory 1)))", imports))
                    .isInstanceOf(LinkException.class)
                    .hasMessageContaining("without guard pages");
        }
    }

    @Test
    void functionsOfAFailedInstanceStayInASharedTable() {
        String text = """
                (module
                  (import "env" "table" (table 2 funcref))
                  (memory 1)
                  (data (i32.const 0) "*")
                  (elem (i32.const 0) $get)
                  (func $get (result i32) (i32.load8_u (i32.const 0)))
                  (func $start (unreachable))
                  (start $start))
                """;
        try (Store store = new Store()) {
            Table table = store.newTable(FUNCTIONS);
            assertTraps(
                    TrapException.Kind.UNREACHABLE,
                    () -> instantiate(store, text, new Imports().add("env", "table", table)));
            assertThat(((WasmFunction) table.get(0)).call()).containsExactly(42);
        }
    }
}
