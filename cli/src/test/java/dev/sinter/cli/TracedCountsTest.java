package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.spec.ScriptRunner;
import dev.sinter.cli.ssa.InterpretedScripts;
import dev.sinter.ir.interpret.Callee;
import dev.sinter.ir.program.Program;
import dev.sinter.runtime.Trace;
import dev.sinter.wasm.spec.SpecScript;
import dev.sinter.wasm.spec.SpecSuite;
import dev.sinter.x64.abi.Bounds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A trace has as many calls of each function as the interpreter makes, through tail calls, traps, exceptions and linked modules. */
class TracedCountsTest {
    /** The others that are rich in calls exhaust the stack, which the two do at different depths. */
    private static final Set<String> SCRIPTS = Set.of(
            "return_call",
            "return_call_indirect",
            "func_ptrs",
            "linking",
            "start",
            "traps",
            "unreachable",
            "block",
            "loop",
            "if",
            "br_if",
            "elem",
            "imports",
            "left-to-right",
            "unwind",
            "memory_trap",
            "try_table",
            "legacy-rethrow");

    static List<SpecScript> scripts() throws IOException {
        List<SpecScript> scripts = SpecSuite.scripts().stream()
                .filter(script -> SCRIPTS.contains(script.name()))
                .toList();
        assertThat(scripts).hasSameSizeAs(SCRIPTS);
        return scripts;
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void countsAgree(SpecScript script, @TempDir Path folder) throws IOException {
        Map<Map.Entry<Program, Integer>, Long> interpreted = new HashMap<>();
        ScriptRunner.run(script, InterpretedScripts.watching(callee -> {
            if (callee instanceof Callee.Defined defined) {
                interpreted.merge(Map.entry(defined.instance().program(), defined.index()), 1L, Long::sum);
            }
        }));
        assertThat(interpreted).isNotEmpty();

        for (String level : List.of("-O0", "-O3")) {
            NativeBuild build = new NativeBuild(level, Bounds.GUARD, false, List.of()).with(_ -> {});
            try (NativeScripts engine = new NativeScripts(build);
                    Trace _ = Trace.start(folder.resolve("trace"))) {
                ScriptRunner.run(script, engine);
            }
            String functions = TraceReport.of(folder.resolve("trace")).text().split("host function", 2)[0];
            assertThat(TraceReport.rows(functions).stream()
                            .map(row -> Long.valueOf(row[0]))
                            .sorted())
                    .containsExactlyElementsOf(
                            interpreted.values().stream().sorted().toList());
        }
    }
}
