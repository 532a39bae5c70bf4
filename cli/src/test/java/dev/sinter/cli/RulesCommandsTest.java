package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --rules} and {@code sinter rules}. */
class RulesCommandsTest {
    private static final String SUM_OF_BITS = """
            (version 1)
            (rule sum-of-bits Int (add (and x y) (or x y)) => (add x y))
            """;

    private Workspace here;
    private Path module;
    private Path rules;

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        String function = """
                (func (export "%s") (param i32 i32) (result i32)
                  (i32.add (i32.and (local.get 0) (local.get 1)) (i32.or (local.get 0) (local.get 1))) (i32.mul (i32.const %d)))
                """;
        module = here.assemble("in.wasm", "(module " + function.formatted("a", 1) + function.formatted("b", 3) + ")");
        rules = here.write("mes règles, 1.rules", SUM_OF_BITS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O1", "-O2", "-Oz"})
    void aUsersRuleApplies(String level) {
        assertThat(print(level)).contains("and");
        assertThat(print(level, "--rules=" + rules)).contains("add").doesNotContain("and");
    }

    @Test
    void filesAddUpHoweverTheyAreSaved() throws IOException {
        Path windows = here.write("windows.rules", "\ufeff" + SUM_OF_BITS.replace("\n", "\r\n\r\n"));
        Path other = here.write("other.rules", "(version 1) (rule unproven Int (mul x 3) if (eq (umin x) 0) => x)");
        Path empty = here.write("empty.rules", "(version 1)");

        assertThat(print("-O2", "--rules", windows, "--rules", empty)).isEqualTo(print("-O2", "--rules", rules));
        assertThat(print("-O2", "--rules", other, "--rules", rules, "--rules", rules))
                .doesNotContain("and", "mul");
    }

    @Test
    void rulesThatUndoEachOtherOrGrowComeToAnEnd() throws IOException {
        Path endless = here.write("endless.rules", """
                (version 1)
                (rule apart    Int (add x y) => (add (and x y) (or x y)))
                (rule doubled  Int (or x y)  => (xor (xor (or x y) x) x))
                (rule inverted Int (and x y) => (inverted (or (inverted x) (inverted y))))
                """);

        assertThat(print("-Oz", "--verify-ir", "--rules", rules, "--rules", endless))
                .isEqualTo(print("-Oz", "--rules", rules));
    }

    @Test
    void aFaultInAFileIsPlaced() throws IOException {
        Path bad = here.write("bad.rules", "(version 1)\n(rule r i32 (add x 0) => y)");
        Path output = here.file("out.wasm");

        Workspace.sinter("opt", module, "-o", output, "--rules", bad).refused(bad + ":2:26", "does not bind y");
        Workspace.sinter("link", "absent.o", "--rules=" + bad).refused(bad + ":2:26");
        Workspace.sinter("rules", "verify", bad).refused(bad + ":2:26");
        Workspace.sinter("print", module, "--rules", here.file("absent.rules")).refused("absent.rules", "no such file");
        assertThat(output).doesNotExist();
    }

    @Test
    void verifyProvesOrRefutes() throws IOException {
        Path cache = here.file("proofs");
        Path wrong = here.write("wrong.rules", "(version 1) (rule next i32 (le_u x #c) => (lt_u x (add #c 1)))");

        assertThat(Workspace.sinter("rules", "verify", rules, "--cache", cache)
                        .succeeded()
                        .text())
                .isEqualTo("1 proven, 0 unproven, 0 never applicable, 0 wrong (instances: 2, from the cache: 0)\n");
        Outcome both = Workspace.sinter("rules", "verify", rules, wrong, "--cache", cache);
        both.refused("not every rule is proven");
        assertThat(both.text()).contains("wrong: next at i32", "#c = -1 (0xffffffff)", "from the cache: 2");
    }

    @Test
    void verifyTakesSelectionRulesToo() throws IOException {
        Path selecting = here.write("selecting.rules", """
                (version 1)
                (emit twice Int (mul x 2) => (ADD x x))
                (emit float-twice f64 (mul x 2.0) => (VADDSD x x))
                (address wraps i32 (add x y) => (at x y 0 0))
                """);

        Outcome outcome = Workspace.sinter("rules", "verify", rules, selecting, "--no-cache");

        outcome.refused("not every rule is proven");
        assertThat(outcome.text()).contains("left out: float-twice", "wrong: wraps at i32", "2 proven", "1 wrong");
    }

    @Test
    void theStandardRulesShipAsTheyAreWritten() throws IOException {
        assertThat(RuleBook.standardFiles())
                .extracting(Source::bytes)
                .containsExactlyElementsOf(RuleCompiler.ruleFiles(Workspace.ROOT.resolve("opt/src/main/rules")).stream()
                        .map(Source::bytes)
                        .toList());
    }

    @Test
    void statsCountOverAllModulesOnAnyThreads() {
        String counts = stats(module, module, "--rules", rules, "--threads=1");

        assertThat(counts)
                .startsWith("         4  sum-of-bits\n")
                .contains(" 2  mul-one\n", " 0  relax-mask\n", " 0  spell-negative\n");
        assertThat(stats(module, module, "--rules", rules, "--threads=3")).isEqualTo(counts);
    }

    @Test
    void statsFollowALinkAndWriteNothing() throws IOException {
        Path object = here.compile("sum.c", "int sum(int x, int y) { return (x & y) + (x | y); }", "-O0");
        Path output = here.file("out.wasm");

        assertThat(stats("--rules", rules, "--link", object, "--no-entry", "--export=sum", "-o", output))
                .contains(" 1  sum-of-bits\n");
        assertThat(output).doesNotExist();
        Workspace.sinter("rules", "stats").refused("either modules or a link");
        Workspace.sinter("rules").refused("choose verify, stats");
    }

    private String print(Object... flags) {
        return Workspace.sinter("print", module, List.of(flags)).succeeded().text();
    }

    private static String stats(Object... arguments) {
        return Workspace.sinter("rules", "stats", List.of(arguments))
                .succeeded()
                .text();
    }
}
