package dev.sinter.ir.interpret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** What the specification's scripts, which the cli module runs, leave untested. */
class InterpreterTest {
    private final Interpreter interpreter = new Interpreter(1_000_000);
    private final IntArrayList requested = new IntArrayList();

    private Instance instantiate(String text, Host host) {
        ParsedProgram parsed = Parser.parse("test.ssa", text);
        parsed.bodies().values().forEach(body -> Verifier.verify(body, parsed.program()));
        IntFunction<Body> bodies = index -> {
            requested.add(index);
            return parsed.body(index);
        };
        return interpreter.instantiate(parsed.program(), bodies, host);
    }

    private List<Long> call(Instance instance, int function, long... arguments) {
        List<Vector> values = Arrays.stream(arguments).mapToObj(Vector::scalar).toList();
        return interpreter.call(instance.function(function), values).stream()
                .map(Vector::low)
                .toList();
    }

    private void assertTraps(Trap.Kind kind, Runnable action) {
        assertThatExceptionOfType(Trap.class).isThrownBy(action::run).withMessage(kind.text());
    }

    @Test
    void parametersOfABlockChangeTogether() {
        Instance instance = instantiate("""
                func @swap(%a: i32, %b: i32, %again: i32) -> (i32, i32) {
                  jump loop(%a, %b, %again)
                loop(%x: i32, %y: i32, %more: i32):
                  %zero = i32.const 0
                  branch %more, loop(%y, %x, %zero), exit
                exit:
                  return %x, %y
                }
                """, Host.EMPTY);
        assertThat(call(instance, 0, 1, 2, 1)).containsExactly(2L, 1L);
    }

    @Test
    void onlyPlainCallsDeepenTheStackAndBodiesAreRequestedOnce() {
        String countDown = """
                func @NAME(%n: i32) {
                  %one = i32.const 1
                  %less = i32.sub %n, %one
                  branch %n, more, done
                done:
                  return
                more:
                """;
        Instance instance = instantiate(
                countDown.replace("NAME", "tail") + "return_call @tail(%less)\n}\n" + countDown.replace("NAME", "plain")
                        + "call @plain(%less)\nreturn\n}\n",
                Host.EMPTY);
        assertThat(call(instance, 0, 100_000)).isEmpty();
        assertThat(requested.toIntArray()).containsExactly(0);
        assertThat(call(instance, 1, 9_000)).isEmpty();
        assertTraps(Trap.Kind.STACK_EXHAUSTED, () -> call(instance, 1, 100_000));
        assertThatExceptionOfType(OutOfFuelException.class).isThrownBy(() -> call(instance, 0, -1));
    }

    @Test
    void aHostFunctionGivesSeveralResults() {
        FunctionType type = new FunctionType(new int[] {ValueType.I32}, new int[] {ValueType.I32, ValueType.I32});
        Callee host = new Callee.OfHost(type, arguments -> List.of(Vector.scalar(7), arguments.getFirst()));
        Instance instance = instantiate("""
                func @pair(i32) -> (i32, i32) import "host" "pair"
                func @second(%x: i32) -> i32 {
                  _, %y = call @pair(%x)
                  return %y
                }
                func @both(%x: i32) -> (i32, i32) {
                  return_call @pair(%x)
                }
                """, _ -> host);
        assertThat(call(instance, 1, -3)).containsExactly(-3L);
        assertThat(call(instance, 2, -3)).containsExactly(7L, -3L);
    }

    @Test
    void importsMustExistAndFit() {
        Memory small = instantiate("memory @m: min=1", Host.EMPTY).memory(0);
        String text = "memory @m: min=2 import \"env\" \"memory\"";
        assertThatExceptionOfType(InputException.class)
                .isThrownBy(() -> instantiate(text, Host.EMPTY))
                .withMessage("unknown import env.memory");
        assertThatExceptionOfType(InputException.class)
                .isThrownBy(() -> instantiate(text, _ -> small))
                .withMessage("incompatible import type for env.memory");
    }

    @Test
    void segmentsBeforeOneThatDoesNotFitStayInASharedMemory() {
        Memory shared = instantiate("memory @m: min=1", Host.EMPTY).memory(0);
        assertTraps(Trap.Kind.MEMORY_BOUNDS, () -> instantiate("""
                memory @m: min=1 import "env" "memory"
                data @fits in @m at (i32.const 3) (i32.const 2) (i32.sub) = "\\01\\02"
                data @empty in @m at (i32.const 65537) = ""
                """, _ -> shared));
        assertThat(shared.load(0, 4)).isEqualTo(0x020100);
    }

    @Test
    void anAddressAndAnOffsetDoNotWrap() {
        Instance instance = instantiate("""
                memory @m: i64 min=1
                func @load(%p: i64) -> i32 {
                  %x = i32.load %p offset=8
                  return %x
                }
                """, Host.EMPTY);
        assertThat(call(instance, 0, 65_524)).containsExactly(0L);
        for (long address : new long[] {65_525, -8, Long.MAX_VALUE}) {
            assertTraps(Trap.Kind.MEMORY_BOUNDS, () -> call(instance, 0, address));
        }
    }

    @Test
    void theHostPlacesSymbols() {
        Host layout = new Host() {
            @Override
            public External resolve(ImportName name) {
                return null;
            }

            @Override
            public long address(IndexSpace space, int index, RelocationType.Base base) {
                return 100L * (index + 1);
            }
        };
        Instance instance = instantiate("""
                memory @m: min=1
                symbol @first landmark=data_start
                symbol @second landmark=data_end
                func @f(%i: i32) {
                  %p: i32 = data.address @first+1
                  i32.store %i, %p offset=@second-8
                  return
                }
                """, layout);
        call(instance, 0, 4);
        assertThat(instance.memory(0).load(196, 4)).isEqualTo(101);
    }
}
