package dev.sinter.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.WasmFunction;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What it costs to cross between Java and WebAssembly, beside a bare downcall of C's {@code abs}. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Thread)
@SuppressWarnings("restricted")
public class Calls {
    /** The module's exports. */
    public interface Exports {
        int next(int value);

        int relay(int value);
    }

    private static final byte[] MODULE = HexFormat.of()
            .parseHex("0061736d01000000"
                    + "01060160017f017f" // (type (func (param i32) (result i32)))
                    + "020a0104686f737401660000" // (import "host" "f" (func $f))
                    + "0303020000"
                    + "071002046e65787400010572656c61790002" // The exports "next" and "relay".
                    + "0a1002"
                    + "0700200041016a0b" // (i32.add (local.get 0) (i32.const 1))
                    + "0600200010000b"); // (call $f (local.get 0))

    private static final MethodHandle ABS = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("abs"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private static final Instance INSTANCE = CompiledModule.compile(MODULE)
            .instantiate(new Imports().function("host", "f", IntUnaryOperator.class, value -> value + 1));

    private static final MethodHandle NEXT = INSTANCE.function("next").handle();

    private final WasmFunction next = INSTANCE.function("next");
    private final Exports exports = INSTANCE.as(Exports.class);

    /** Not final, so that the JIT does not know it. */
    int argument = 1000;

    @Benchmark
    public int bareDowncall() throws Throwable {
        return (int) ABS.invokeExact(argument);
    }

    @Benchmark
    public int exportByHandle() throws Throwable {
        return (int) NEXT.invokeExact(argument);
    }

    @Benchmark
    public int exportByInterface() {
        return exports.next(argument);
    }

    @Benchmark
    public @Nullable Object exportBoxed() {
        return next.call(argument)[0];
    }

    @Benchmark
    public int exportThatCallsTheHost() {
        return exports.relay(argument);
    }
}
