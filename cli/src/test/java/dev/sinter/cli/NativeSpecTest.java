package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sinter.cli.spec.ScriptRunner;
import dev.sinter.cli.spec.ScriptRunner.Tally;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.spec.SpecScript;
import dev.sinter.wasm.spec.SpecSuite;
import dev.sinter.x64.abi.Bounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The specification's scripts pass as native code. {@code -Dcase=simd|throw} takes only those whose names start so. */
class NativeSpecTest {
    private static final String CASE = System.getProperty("case", "");
    private static final int FEWEST_ASSERTIONS = 56_000;

    /** A line for each script that does not run whole: how many of its modules are left out, and for which features. */
    private static final Path LEFT_OUT = Workspace.RESOURCES.resolve("native/left-out.txt");

    static List<NativeBuild> builds() {
        String levels = System.getProperty("sinter.levels", "-O0,-O1,-O2");
        NativeBuild clobbered = new NativeBuild("-O2", Bounds.GUARD, false, List.of()).with(Meddling::everywhere);
        return Stream.concat(NativeBuild.all().stream(), Stream.of(clobbered))
                .filter(build -> levels.contains(build.level()))
                .filter(build -> Campaign.TAKES_ALL
                        || build.bounds() == Bounds.GUARD
                        || build.level().equals("-O2"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("builds")
    void everyAssertionOnACoveredModuleHolds(NativeBuild build) throws IOException {
        List<String> failures = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        int assertions = 0;
        for (SpecScript script : SpecSuite.scripts()) {
            if (!script.name().matches("(" + CASE + ").*")) {
                continue;
            }
            try (NativeScripts engine = new NativeScripts(build)) {
                Tally tally = ScriptRunner.run(script, engine);
                assertions += tally.assertions();
                if (!tally.leftOut().isEmpty()) {
                    leftOut.add(describe(script, tally));
                    tally.leftOut().forEach(source -> assertRefusedOrCompiled(build, source));
                }
            } catch (AssertionError failure) {
                failures.add(failure.getMessage());
            }
        }
        System.out.println(assertions + " of the specification's assertions hold as native code at " + build);
        assertThat(failures).withFailMessage(() -> String.join("\n", failures)).isEmpty();
        assertThat(leftOut)
                .isEqualTo(Files.readAllLines(LEFT_OUT).stream()
                        .filter(line -> line.matches("(" + CASE + ").*"))
                        .toList());
        assertThat(assertions).isGreaterThanOrEqualTo(CASE.isEmpty() ? FEWEST_ASSERTIONS : 1);
    }

    private static String describe(SpecScript script, Tally tally) {
        return "%s: %d of %d, for %s"
                .formatted(
                        script,
                        tally.leftOut().size(),
                        tally.modules(),
                        tally.reasons().stream().map(Feature::text).collect(Collectors.joining(" and ")));
    }

    /** A module may be left out only for what it imports, or use its feature in no code. None may crash the compiler. */
    private static void assertRefusedOrCompiled(NativeBuild build, Source source) {
        Throwable thrown = catchThrowable(() -> build.compile(source).close());
        assertThat(thrown == null || thrown instanceof InputException)
                .withFailMessage("%s: %s", source.name(), thrown)
                .isTrue();
    }
}
