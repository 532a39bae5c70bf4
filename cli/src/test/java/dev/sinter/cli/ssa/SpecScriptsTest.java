package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.spec.ScriptRunner;
import dev.sinter.opt.Level;
import dev.sinter.wasm.spec.SpecScript;
import dev.sinter.wasm.spec.SpecSuite;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The specification's scripts judge the lifter and the interpreter, and then lowering and the passes. */
class SpecScriptsTest {
    private static final int FEWEST_ASSERTIONS = 56_000;

    static List<Route> routes() {
        return List.of(Route.DIRECT, Route.of(Level.O2));
    }

    @ParameterizedTest
    @MethodSource("routes")
    void everyAssertionOnACoveredModuleHolds(Route route) {
        List<String> failures = new ArrayList<>();
        int assertions = 0;
        for (SpecScript script : SpecSuite.scripts()) {
            try {
                assertions +=
                        ScriptRunner.run(script, new InterpretedScripts(route)).assertions();
            } catch (AssertionError failure) {
                failures.add(failure.getMessage());
            }
        }
        System.out.println(assertions + " of the specification's assertions hold after " + route);
        assertThat(failures).isEmpty();
        assertThat(assertions).isGreaterThanOrEqualTo(FEWEST_ASSERTIONS);
    }
}
