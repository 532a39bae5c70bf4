package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.api.Level;
import dev.sinter.machine.MachineEdge;
import dev.sinter.machine.MachineFunction;
import dev.sinter.machine.MachineInstruction;
import dev.sinter.machine.MachinePass;
import dev.sinter.runtime.CompileOptions;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.Wasi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How programs that throw end, and what probes and machine passes see of them. */
class NativeExceptionsTest {
    /** Only an import's result tells what is thrown, and {@code catcher} has no probes. */
    private static final String MODULE = """
            (module
              (import "wasi_snapshot_preview1" "sched_yield" (func $yield (result i32)))
              (tag $first (param i32))
              (tag $second)
              (func $thrower (param i32)
                (if (i32.eq (call $yield) (local.get 0)) (then (throw $first (i32.const 1))))
                (throw $second))
              (func $between (param i32) (try (do (call $thrower (local.get 0))) (catch_all (call $work) (rethrow 0))))
              (func $work (drop (call $yield)))
              (func $catcher (param i32) (try (do (call $between (local.get 0))) (catch $first (drop))))
              (func $main (export "_start") (call $catcher (i32.const 0)) (call $work) (call $catcher (i32.const 1))))
            """;

    private static final String REPORT = """
            : uncaught exception with tag second
              at thrower
              at between
              at catcher
              at main
            """;

    private static final String ONE_THROW =
            "entry between, entry thrower, unwind thrower, entry work, exit work, unwind between";

    private Workspace here;
    private Path module;

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        module = here.assemble("app.wasm", MODULE);
    }

    @Test
    void anUncaughtOneEndsTheProgramAndEachEndsItsCallsInTheTrace() throws IOException {
        List<String> flags = List.of("-O1", "--probe-threshold=0", "--probe-except=catcher", "--probe-except=wasi*");
        Workspace.sinter("compile", flags, module, "-o", here.file("app")).succeeded();
        assertEnding(here.with("SINTER_TRACE", here.file("app.trace")).run(here.file("app")));
        assertEnding(Workspace.sinter("run", flags, "--trace=" + here.file("app.trace"), module));
    }

    private void assertEnding(Outcome outcome) throws IOException {
        assertThat(outcome.errors()).endsWith(REPORT).doesNotContain("trap");
        assertThat(outcome.status()).isEqualTo(RunCommand.TRAPPED);
        Workspace.sinter("trace", "export", here.file("app.trace"), "-o", here.file("app.txt"))
                .succeeded();
        String events = Files.readAllLines(here.file("app.txt")).stream()
                .map(line -> line.split(" ", 3)[2])
                .collect(Collectors.joining(", "));
        assertThat(events)
                .contains("entry main, %1$s, entry work, exit work, %1$s, unwind main, trap uncaught"
                        .formatted(ONE_THROW));
        Files.delete(here.file("app.trace"));
    }

    @Test
    void aMachinePassSeesTheEdgesOfACall() throws IOException {
        MachinePass pass = program -> {
            for (MachineFunction function : program.functions()) {
                function.blocks().stream()
                        .flatMap(block -> block.outgoing().stream())
                        .filter(MachineEdge::isExceptional)
                        .forEach(edge -> {
                            MachineInstruction call =
                                    edge.source().instructions().getLast();
                            assertThat(call.mnemonic()).isEqualTo("call");
                            assertThatThrownBy(call::after).hasMessageContaining("ends its block");
                            edge.along().count(program.counter(function.name()));
                        });
            }
        };
        try (CompiledModule compiled = CompiledModule.compile(
                module, CompileOptions.DEFAULT.withLevel(Level.O1).withPass(pass))) {
            assertThatThrownBy(() -> new Wasi().run(compiled)).isInstanceOf(ThrownException.class);
            assertThat(compiled.counters()).containsOnlyKeys("between", "catcher");
            assertThat(compiled.counters().values())
                    .allSatisfy(counts -> assertThat(counts).containsExactly(2));
        }
    }
}
