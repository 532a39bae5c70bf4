package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.SpecScript;
import dev.sinter.wasm.spec.SpecScript.ModuleFile;
import dev.sinter.wasm.spec.SpecSuite;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Optimises the specification's valid modules at every level. A script that wabt's interpreter passes must still pass.
 * V8 runs the others, and each command that passes there must still pass. {@code -Dcase=array} takes only the scripts
 * whose names start so.
 */
class OptimisedSpecTest {
    private static final String CASE = System.getProperty("case", "");

    /** Not {@code --enable-all}, which includes proposals that make some of the suite's invalid modules valid. */
    private static final List<String> WABT_FEATURES = Stream.of(
                    "exceptions",
                    "threads",
                    "function-references",
                    "tail-call",
                    "memory64",
                    "multi-memory",
                    "extended-const",
                    "relaxed-simd")
            .map(feature -> "--enable-" + feature)
            .toList();

    /** What wabt 1.0.40 manages. With fewer, it is the oracle that has broken. */
    private static final int SCRIPTS_THAT_WABT_PASSES = 225;

    /** What Node.js 26 manages of the other scripts. */
    private static final int ASSERTIONS_THAT_V8_PASSES = 2513;

    private final AtomicInteger interpreted = new AtomicInteger();
    private final AtomicLong assertionsUnderV8 = new AtomicLong();

    /** All scripts are under way at once, and each test waits for its own. */
    @TestFactory
    Stream<DynamicTest> scripts(@TempDir Path scratch) {
        List<SpecScript> scripts = SpecSuite.scripts();
        String interpreter = Tools.peer("spectest-interp");
        Engine engine = new Engine();
        ExecutorService threads = Executors.newFixedThreadPool(
                Integer.getInteger("sinter.jobs", Runtime.getRuntime().availableProcessors()));
        List<DynamicTest> tests = new ArrayList<>();
        for (SpecScript script : scripts) {
            if (script.name().startsWith(CASE)) {
                Future<?> checked = threads.submit(() -> {
                    check(script, new Workspace(scratch.resolve(script.name())), interpreter, engine);
                    return script;
                });
                tests.add(DynamicTest.dynamicTest(script.name(), checked::get));
            }
        }
        if (CASE.isEmpty()) {
            tests.add(DynamicTest.dynamicTest("the oracles ran most of the suite", () -> {
                assertThat(interpreted).hasValueGreaterThanOrEqualTo(SCRIPTS_THAT_WABT_PASSES);
                assertThat(assertionsUnderV8).hasValueGreaterThanOrEqualTo(ASSERTIONS_THAT_V8_PASSES);
            }));
        }
        return tests.stream().onClose(threads::close).onClose(engine::close);
    }

    private void check(SpecScript script, Workspace here, String interpreter, Engine engine) throws IOException {
        Path json = here.write(script.json().getFileName().toString(), Files.readAllBytes(script.json()));
        List<Path> valid = new ArrayList<>();
        for (ModuleFile module : script.modules()) {
            if (module.isValid()) {
                valid.add(module.path());
            } else {
                Files.copy(module.path(), here.folder().resolve(module.path().getFileName()));
            }
        }
        boolean wabtPasses = here.run(interpreter, WABT_FEATURES, script.json()).status() == 0;
        List<String> before = wabtPasses ? List.of() : verdicts(engine, script.json());
        interpreted.addAndGet(wabtPasses ? 1 : 0);
        assertionsUnderV8.addAndGet(before.stream()
                .filter(verdict -> verdict.startsWith("passed assert_"))
                .count());

        List<Path> names = valid.stream().map(Path::getFileName).toList();
        Set<List<ByteBuffer>> judged = new HashSet<>();
        for (String level : valid.isEmpty() ? List.<String>of() : Campaign.LEVELS) {
            Workspace.sinter("opt", level, "--threads=1", "--verify-ir", "--out-dir", here.folder(), valid)
                    .succeeded();
            // Levels often agree on such small modules.
            if (!judged.add(contents(here, names))) {
                continue;
            }
            if (wabtPasses) {
                Outcome run = here.run(interpreter, WABT_FEATURES, json);
                assertThat(run.status())
                        .as("%s after %s:%n%s%s", script, level, run.text(), run.errors())
                        .isZero();
            } else {
                assertThat(regressions(before, verdicts(engine, json)))
                        .as("%s under V8 after %s", script, level)
                        .isEmpty();
            }
        }
    }

    private static List<String> verdicts(Engine engine, Path json) throws IOException {
        synchronized (engine) {
            String run = engine.observe(Engine.Host.SCRIPT, json);
            assertThat(run).as("the run of %s", json).matches("(?s)((passed|failed) .*)?");
            return run.lines().toList();
        }
    }

    private static List<String> regressions(List<String> before, List<String> after) {
        return IntStream.range(0, before.size())
                .filter(command -> before.get(command).startsWith("passed")
                        && !after.get(command).startsWith("passed"))
                .mapToObj(after::get)
                .toList();
    }

    private static List<ByteBuffer> contents(Workspace here, List<Path> names) throws IOException {
        List<ByteBuffer> contents = new ArrayList<>();
        for (Path name : names) {
            contents.add(ByteBuffer.wrap(Files.readAllBytes(here.folder().resolve(name))));
        }
        return contents;
    }
}
