package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sinter.api.Level;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Exceptions cross between instances and Java, and last as long as something holds them. */
class ExceptionsTest {
    private static final ExternType.Function VISIT = new ExternType.Function(List.of(), List.of());

    private static final String MODULE = """
            (module
              (import "host" "visit" (func $visit))
              (tag $error (export "error") (param i32))
              (tag $other)
              (tag $wrapper (param exnref))
              (global $kept (mut exnref) (ref.null exn))
              (table $shelf 2 exnref)
              (func $fail (export "fail") (param i32) (throw $error (local.get 0)))
              (func $picky (param i32) (block $b (try_table (catch $other $b) (call $fail (local.get 0)))))
              (func $tidy (export "tidy") (param i32)
                (throw_ref (block $b (result exnref)
                  (try_table (catch_all_ref $b) (call $picky (local.get 0)))
                  (return))))
              (func (export "guard") (result exnref)
                (block $b (result exnref) (try_table (catch_all_ref $b) (call $visit)) (ref.null exn)))
              (func $make (export "make") (param i32) (result exnref)
                (block $b (result exnref) (try_table (catch_all_ref $b) (call $fail (local.get 0))) (unreachable)))
              (func $open (export "open") (param exnref) (result i32)
                (block $b (result i32) (try_table (catch $error $b) (throw_ref (local.get 0))) (unreachable)))
              (func $wrap (param exnref) (result exnref)
                (block $b (result exnref) (try_table (catch_all_ref $b) (throw $wrapper (local.get 0))) (unreachable)))
              (func $unwrap (param exnref) (result exnref)
                (block $b (result exnref) (try_table (catch $wrapper $b) (throw_ref (local.get 0))) (unreachable)))
              (func (export "churn") (param $count i32)
                (loop $again
                  (drop (call $open (call $make (local.get $count))))
                  (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))
              (func (export "hoard") (loop $again (global.set $kept (call $wrap (global.get $kept))) (br $again)))
              (func (export "hold") (result i32) (local $own exnref)
                (local.set $own (call $make (i32.const 1)))
                (global.set $kept (call $make (i32.const 20)))
                (table.set $shelf (i32.const 0) (call $make (i32.const 300)))
                (table.set $shelf (i32.const 1) (call $wrap (call $make (i32.const 4000))))
                (call $visit)
                (i32.add
                  (i32.add (call $open (local.get $own)) (call $open (global.get $kept)))
                  (i32.add
                    (call $open (table.get $shelf (i32.const 0)))
                    (call $open (call $unwrap (table.get $shelf (i32.const 1))))))))
            """;

    private static final CompiledModule COMPILED = Modules.compile(MODULE, CompileOptions.DEFAULT.withLevel(Level.O1));

    private final Store store = new Store();
    private Runnable visitor = () -> {};
    private final Instance instance = instantiate(store);

    private Instance instantiate(Store owner) {
        return owner.instantiate(COMPILED, new Imports().function("host", "visit", VISIT, (_, _) -> {
                    visitor.run();
                    return null;
                }));
    }

    @AfterEach
    void close() {
        store.close();
    }

    private void throwFromHost(RuntimeException exception) {
        visitor = () -> {
            throw exception;
        };
    }

    @Test
    void anUncaughtOneHasItsTagItsPayloadAndTheStackOfItsThrow() {
        ThrownException thrown = catchThrowableOfType(
                ThrownException.class, () -> instance.function("tidy").call(5));
        assertThat(thrown).hasMessage("uncaught exception with tag error");
        assertThat(thrown.tag())
                .isSameAs(instance.tag("error"))
                .isNotSameAs(instantiate(store).tag("error"));
        assertThat(thrown.payload()).containsExactly(5);
        assertThat(thrown.wasmStack()).containsExactly("fail", "picky", "tidy");
        assertThat(thrown.getStackTrace())
                .extracting(StackTraceElement::getMethodName)
                .startsWith("fail")
                .contains("call");
    }

    @Test
    void codeCatchesWhatAHostFunctionThrowsOrLetsPass() {
        ThrownException own = new ThrownException(instance.tag("error"), 6);
        throwFromHost(own);
        assertThat(result(instance, "guard")).isSameAs(own);
        assertThatThrownBy(() -> instance.function("hold").call()).isSameAs(own);
        visitor = () -> instance.function("fail").call(7);
        assertThat(result(instance, "open", result(instance, "guard"))).isEqualTo(7);
        assertThatThrownBy(() -> new ThrownException(own.tag(), 1L)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void codeCatchesNothingElse() {
        try (Store other = new Store()) {
            ThrownException foreign = new ThrownException(other.newTag(new ExternType.Tag(List.of())));
            for (RuntimeException failure : List.of(foreign, new IllegalStateException())) {
                throwFromHost(failure);
                assertThatThrownBy(() -> instance.function("guard").call()).isSameAs(failure);
            }
            assertThatThrownBy(() -> result(instance, "open", foreign)).hasMessageContaining("another store");
        }
        visitor = () -> instance.function("open").call((Object) null);
        assertTraps(
                TrapException.Kind.NULL_REFERENCE,
                () -> instance.function("guard").call());
    }

    @Test
    void aHandlerFindsItsOwnInstanceAndRegisters() {
        Instance middle = Modules.instantiate(store, """
                (module
                  (import "first" "fail" (func $fail (param i32)))
                  (func $last (param i32) (return_call $fail (local.get 0)))
                  (func $busy (export "busy") (param i32 i32 i32 i32) (result i32)
                    (if (local.get 3) (then
                      (drop (call $busy (local.get 1) (local.get 2) (local.get 0) (i32.sub (local.get 3) (i32.const 1))))))
                    (call $last (local.get 0))
                    (i32.add (i32.mul (local.get 0) (local.get 1)) (i32.mul (local.get 2) (local.get 3)))))
                """, new Imports().addAll("first", instance));
        Instance last = Modules.instantiate(
                store, """
                (module
                  (import "first" "error" (tag $error (param i32)))
                  (import "middle" "busy" (func $busy (param i32 i32 i32 i32) (result i32)))
                  (memory (export "memory") 1)
                  (data (i32.const 0) "\\05")
                  (func (export "run") (param i32 i32 f64) (result i32 i32 i32 i32 f64)
                    (block $b (result i32)
                      (try_table (result i32) (catch $error $b)
                        (call $busy (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 4))))
                    (i32.load (i32.const 0)) (local.get 0) (local.get 1) (local.get 2)))
                """, new Imports().addAll("first", instance).addAll("middle", middle));
        assertThat(last.function("run").call(60, 70, 0.5)).containsExactly(2, 5, 60, 70, 0.5);
    }

    /** The cap would be passed if those that nothing holds were kept. */
    @Test
    void onlyThoseThatAreHeldAreKept() {
        try (Store small = new Store(Caps.DEFAULT.withTableBytes(1 << 20))) {
            Instance capped = instantiate(small);
            Global global = small.newGlobal(new ExternType.Global(WasmType.EXNREF, true), result(capped, "make", 8));
            Object held = result(capped, "make", 9);
            visitor = () -> capped.function("churn").call(30_000);
            assertThat(result(capped, "hold")).isEqualTo(4321);
            assertThat(result(capped, "open", global.get())).isEqualTo(8);
            assertThat(result(capped, "open", held)).isEqualTo(9);
            assertThatThrownBy(() -> capped.function("hoard").call())
                    .isInstanceOf(LimitException.class)
                    .hasMessageContaining("exceptions");
        }
    }
}
