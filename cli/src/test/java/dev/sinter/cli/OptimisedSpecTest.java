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
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Optimises the specification's valid modules at every level. A script that wabt's interpreter passes must still pass;
 * in the others, V8 must accept each optimised module whose original it accepts.
 */
class OptimisedSpecTest {
    private static final String VALIDATE = """
            const valid = (path) => WebAssembly.validate(require("node:fs").readFileSync(path));
            const [originals, ...names] = process.argv.slice(1);
            console.log(names.filter((name) => valid(`${originals}/${name}`) && !valid(name)).join(" "));
            """;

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

    private int interpreted;

    @TestFactory
    Stream<DynamicTest> scripts(@TempDir Path scratch) {
        Stream<DynamicTest> scripts = SpecSuite.scripts().stream()
                .map(script -> DynamicTest.dynamicTest(
                        script.name(), () -> check(script, new Workspace(scratch.resolve(script.name())))));
        DynamicTest coverage = DynamicTest.dynamicTest(
                "most scripts were run",
                () -> assertThat(interpreted).isGreaterThanOrEqualTo(SCRIPTS_THAT_WABT_PASSES));
        return Stream.concat(scripts, Stream.of(coverage));
    }

    private void check(SpecScript script, Workspace here) throws IOException {
        Path json = here.write(script.json().getFileName().toString(), Files.readAllBytes(script.json()));
        List<Path> valid = new ArrayList<>();
        for (ModuleFile module : script.modules()) {
            if (module.isValid()) {
                valid.add(module.path());
            } else {
                Files.copy(module.path(), here.folder().resolve(module.path().getFileName()));
            }
        }
        String interpreter = Tools.peer("spectest-interp");
        boolean wabtPasses = here.run(interpreter, WABT_FEATURES, script.json()).status() == 0;
        interpreted += wabtPasses ? 1 : 0;
        Set<List<ByteBuffer>> judged = new HashSet<>();
        for (String level : valid.isEmpty() ? List.<String>of() : Campaign.LEVELS) {
            Workspace.sinter("opt", level, "--verify-ir", "--out-dir", here.folder(), valid)
                    .succeeded();
            List<Path> names = valid.stream().map(Path::getFileName).toList();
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
                Outcome refused = here.run(
                        Tools.peer("node"), "-e", VALIDATE, script.json().getParent(), names);
                assertThat(refused.succeeded().text())
                        .as("modules of %s that V8 refuses after %s", script, level)
                        .isBlank();
            }
        }
    }

    private static List<ByteBuffer> contents(Workspace here, List<Path> names) throws IOException {
        List<ByteBuffer> contents = new ArrayList<>();
        for (Path name : names) {
            contents.add(ByteBuffer.wrap(Files.readAllBytes(here.folder().resolve(name))));
        }
        return contents;
    }
}
