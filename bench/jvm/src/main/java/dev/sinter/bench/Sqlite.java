package dev.sinter.bench;

import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.wasi.WasiOptions;
import com.dylibso.chicory.wasi.WasiPreview1;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Wasi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * SQLite's workload in a fresh instance of a compiled module, on Sinter and on Chicory's compiler. Chicory's code is
 * bytecode, so the JIT gets a long warm-up, and leave to compile methods of any size.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-XX:-DontCompileHugeMethods")
@Warmup(iterations = 3, time = 10)
@Measurement(iterations = 3, time = 10)
@State(Scope.Benchmark)
public class Sqlite {
    private interface Program {
        void run(OutputStream output, String... arguments);
    }

    @Param({"sinter", "chicory"})
    String engine = "";

    @Param("2")
    String scale = "";

    private Program program = (_, _) -> {};

    /** Compiles the module, and checks that it prints what the same sources do when built for the host. */
    @Setup
    public void compile() throws IOException {
        Path folder = Path.of(System.getProperty("sinter.corpus"), "sqlite");
        byte[] module = Files.readAllBytes(folder.resolve("linked.wasm"));
        program = engine.equals("sinter") ? sinter(module) : chicory(module);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        program.run(output, "sqlite");
        if (!output.toString(StandardCharsets.UTF_8).equals(Files.readString(folder.resolve("expected.txt")))) {
            throw new IllegalStateException("the output is wrong under " + engine);
        }
    }

    @Benchmark
    public void workload() {
        program.run(OutputStream.nullOutputStream(), "sqlite", scale);
    }

    private static Program sinter(byte[] bytes) {
        CompiledModule module = CompiledModule.compile(bytes);
        return (output, arguments) ->
                new Wasi().arguments(arguments).output(output).run(module);
    }

    private static Program chicory(byte[] bytes) {
        WasmModule module = Parser.parse(bytes);
        Function<Instance, Machine> code = MachineFactoryCompiler.compile(module);
        return (output, arguments) -> {
            WasiOptions options = WasiOptions.builder()
                    .withArguments(List.of(arguments))
                    .withStdout(output)
                    .build();
            try (WasiPreview1 wasi = WasiPreview1.builder().withOptions(options).build()) {
                Instance.builder(module)
                        .withMachineFactory(code)
                        .withMemoryFactory(ByteArrayMemory::new)
                        .withImportValues(ImportValues.builder()
                                .addFunction(wasi.toHostFunctions())
                                .build())
                        .build();
            }
        };
    }
}
