package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.instantiate;
import static dev.sinter.runtime.Modules.result;
import static dev.sinter.runtime.WasmType.I32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.runtime.os.Foreign;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls from WebAssembly into Java, and back in again. */
class HostFunctionsTest {
    private static final ExternType.Function UNARY = new ExternType.Function(List.of(I32), List.of(I32));

    private static final String RELAY = """
            (module
              (import "host" "f" (func $f (param i32) (result i32)))
              (memory (export "memory") 1)
              (data (i32.const 8) "hello")
              (func $relay (export "relay") (param i32) (result i32) (i32.add (call $f (local.get 0)) (local.get 0)))
              (func $fail (export "fail") (unreachable))
              (export "f" (func $f)))
            """;

    interface WithCaller {
        int call(Instance caller, int argument) throws Throwable;
    }

    private static Instance relay(WithCaller function) {
        return instantiate(RELAY, new Imports().function("host", "f", WithCaller.class, function));
    }

    @Test
    void everyKindOfFunctionServes() throws ReflectiveOperationException {
        MethodHandle negate = MethodHandles.lookup().findStatic(Math.class, "negateExact", UNARY.methodType());
        for (Imports imports : List.of(
                new Imports().function("host", "f", negate),
                new Imports().function("host", "f", IntUnaryOperator.class, x -> -x),
                new Imports().function("host", "f", UNARY, (_, arguments) -> new Object[] {-(int) arguments[0]}))) {
            try (Instance instance = instantiate(RELAY, imports)) {
                assertThat(result(instance, "relay", 7)).isEqualTo(0);
                assertThat(result(instance, "f", 7)).isEqualTo(-7);
            }
        }
    }

    interface Reverser {
        Object[] reverse(int a, long b, float c, double d, V128 e, WasmFunction f, Object g);
    }

    @Test
    void everyTypeCrosses() {
        String text = """
                (module
                  (type $t (func (param i32 i64 f32 f64 v128 funcref externref) (result externref funcref v128 f64 f32 i64 i32)))
                  (import "host" "f" (func $f (type $t)))
                  (func (export "relay") (type $t)
                    (call $f (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5) (local.get 6))))
                """;
        try (CompiledModule module = Modules.compile(text)) {
            ExternType.Function type =
                    (ExternType.Function) module.imports().getFirst().type();
            for (Imports imports : List.of(
                    new Imports().function("host", "f", Reverser.class, (a, b, c, d, e, f, g) ->
                            new Object[] {g, f, e, d, c, b, a}),
                    new Imports()
                            .function(
                                    "host",
                                    "f",
                                    type,
                                    (_, values) ->
                                            Arrays.asList(values).reversed().toArray()))) {
                try (Instance instance = module.instantiate(imports)) {
                    List<Object> values = List.of(1, 2L, 3f, 4.0, new V128(5, 6), instance.function("relay"), this);
                    assertThat(instance.function("relay").call(values.toArray()))
                            .containsExactlyElementsOf(values.reversed());
                }
            }
        }
    }

    @Test
    void seesItsCallersMemory() {
        try (Instance instance = relay((caller, address) ->
                caller.memory("memory").segment().getString(address).length())) {
            assertThat(result(instance, "relay", 8)).isEqualTo(13);
        }
    }

    @Test
    void seesTheInstanceWhileItStarts() {
        List<Object> seen = new ArrayList<>();
        Imports imports = new Imports()
                .function("host", "f", new ExternType.Function(List.of(), List.of()), (caller, _) -> {
                    seen.add(result(caller, "get"));
                    return null;
                });
        String text = """
                (module (import "host" "f" (func $f)) (start $f) (func (export "get") (result i32) (i32.const 9)))
                """;
        instantiate(text, imports).close();
        assertThat(seen).containsExactly(9);
    }

    @Test
    void whatItThrowsReachesTheCallerUnchanged() {
        List<Throwable> faults =
                List.of(new IOException("checked"), new IllegalStateException(), new OutOfMemoryError());
        try (Instance instance = relay((_, index) -> {
            if (index < 0) {
                return 0;
            }
            throw faults.get(index);
        })) {
            for (int i = 0; i < faults.size(); i++) {
                int index = i;
                assertThatThrownBy(() -> instance.function("relay").call(index)).isSameAs(faults.get(i));
                assertThatThrownBy(() -> instance.function("relay").handle().invoke(index))
                        .isSameAs(faults.get(i));
            }
            assertThat(result(instance, "relay", -1)).isEqualTo(-1);
        }
    }

    @Test
    void aWrongResultIsAnException() {
        try (Instance instance =
                instantiate(RELAY, new Imports().function("host", "f", UNARY, (_, _) -> new Object[] {"1"}))) {
            assertThatThrownBy(() -> result(instance, "relay", 1))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessage("wrong results from the host function \"host\" \"f\": "
                            + "expected Integer for i32, and got java.lang.String");
        }
        MethodHandle nothing = MethodHandles.zero(Object[].class);
        String pair = "(module (func (export \"f\") (import \"host\" \"f\") (result i32 i32)))";
        try (Instance instance = instantiate(pair, new Imports().function("host", "f", nothing))) {
            assertThatThrownBy(() -> instance.function("f").call())
                    .hasMessageEndingWith("\"f\": expected values of the types [i32, i32], and got 0");
        }
    }

    @Test
    void callsNestAndInnerTrapsCanBeCaught() {
        try (Instance instance = relay((caller, depth) -> {
            assertTraps(
                    TrapException.Kind.UNREACHABLE,
                    () -> caller.function("fail").call());
            return depth == 0 ? 0 : (int) result(caller, "relay", depth - 1);
        })) {
            assertThat(result(instance, "relay", 20)).isEqualTo(210);
        }
    }

    /** The stack ends somewhere else in the cycle for each number of frames that come first. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endlessRecursionThroughTheHostIsSurvived(boolean isVirtual) throws Exception {
        try (Instance instance = relay((caller, step) ->
                step == 0 ? 0 : (int) caller.function("relay").handle().invokeExact(step))) {
            FutureTask<Void> task = new FutureTask<>(
                    () -> {
                        for (int frames = 0; frames < 50; frames++) {
                            int padding = frames;
                            assertThatThrownBy(() -> below(padding, instance))
                                    .isInstanceOfAny(StackOverflowError.class, TrapException.class);
                        }
                    },
                    null);
            (isVirtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(task);
            task.get();
            assertThat(result(instance, "relay", 0)).isEqualTo(0);
        }
    }

    private static Object below(int frames, Instance instance) {
        return frames == 0 ? result(instance, "relay", 1) : below(frames - 1, instance);
    }

    @Test
    void callsAtTheVeryEndOfTheThreadsStackAreSurvived() throws Exception {
        try (Instance instance = relay((caller, x) ->
                x == 1 ? 1 : callWhileUnwinding(caller.function("relay").handle()))) {
            assertThat(callOrFail(instance.function("relay").handle())).isEqualTo(2);
            FutureTask<Object> task = new FutureTask<>(() -> result(instance, "relay", 10));
            Thread.ofPlatform().stackSize(256 << 10).start(task);
            assertThat(task.get()).isEqualTo(12);
            assertThat(result(instance, "relay", 1)).isEqualTo(2);
        }
    }

    /** Overflows, and then tries at each depth on the way up until a call succeeds. */
    @SuppressWarnings("InfiniteRecursion")
    private static int callWhileUnwinding(MethodHandle relay) {
        try {
            return callWhileUnwinding(relay);
        } catch (StackOverflowError | TrapException e) {
            return callOrFail(relay);
        }
    }

    private static int callOrFail(MethodHandle relay) {
        try {
            return (int) relay.invokeExact(1);
        } catch (Throwable thrown) {
            throw Foreign.rethrow(thrown);
        }
    }

    @Test
    void overflowWithinAHostFunctionIsItsError() {
        try (Instance instance = relay((_, x) -> endless(x))) {
            assertThatThrownBy(() -> result(instance, "relay", 1)).isInstanceOf(StackOverflowError.class);
        }
    }

    private static int endless(int x) {
        return x == 0 ? 0 : 1 + endless(x);
    }
}
