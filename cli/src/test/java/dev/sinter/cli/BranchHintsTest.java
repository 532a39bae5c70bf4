package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A hint must still say that the call of {@code cold} is unlikely, whichever way its branch is written. */
class BranchHintsTest {
    private static final String MODULE = """
            (module
              (import "host" "cold" (func $cold))
              (import "host" "warm" (func $warm))
              (func $unused (param i32) local.get 0 (@metadata.code.branch_hint "\\00") if call $cold end)
              (func $inlined (param i32)
                block local.get 0 i32.eqz i32.eqz (@metadata.code.branch_hint "\\01") br_if 0 call $cold end)
              (func (export "f") (param i32 i32) (local i32 i32)
                (local.set 2 (local.get 1))
                (call $inlined (local.get 0))
                (call $warm)
                local.get 2 (@metadata.code.branch_hint "\\01") if call $warm else call $cold return end
                (call $warm)))
            """;

    private static final List<String> FEATURES = List.of("--enable-annotations", "--enable-code-metadata");

    /** The hint, the branch and the first call after it. */
    private static final Pattern HINTED =
            Pattern.compile("branch_hint \"\\\\0([01])\"\\)\\s+(if|br_if)\\b[^$]*?call \\$(\\w+)");

    @ParameterizedTest
    @ValueSource(strings = {"-O1", "-O2", "-Oz"})
    void hintsStayTrue(String level, @TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        here.write("in.wat", MODULE);
        here.run(Tools.peer("wat2wasm"), FEATURES, "--debug-names", "in.wat").succeeded();
        String text = optimised(here, level);
        assertThat(HINTED.matcher(text).results())
                .as(text)
                .hasSize(level.equals("-O1") ? 3 : 2)
                .allSatisfy(branch -> {
                    boolean runsNextCall =
                            branch.group(1).equals("1") == branch.group(2).equals("if");
                    assertThat(branch.group(3)).isEqualTo(runsNextCall ? "warm" : "cold");
                });
    }

    @Test
    void foldedFunctionsKeepOnlyTheHintsThatTheyShare(@TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        here.write("in.wat", """
  (module
    (import "host" "cold" (func $cold))
    (func $one (param i32) local.get 0 (@metadata.code.branch_hint "\\00") if call $cold end)
    (func $other (param i32) local.get 0 (@metadata.code.branch_hint "\\01") if call $cold end)
    (func (export "f") (param i32) (call $one (local.get 0)) (call $other (local.get 0))))
  """);
        here.run(Tools.peer("wat2wasm"), FEATURES, "in.wat").succeeded();
        assertThat(optimised(here, "--passes=prune")).contains("branch_hint");
        assertThat(optimised(here, "--passes=fold-duplicates")).doesNotContain("branch_hint");
        assertThat(optimised(here, "--passes=prune", "--strip-section=metadata.code.branch_hint"))
                .doesNotContain("branch_hint");
    }

    private static String optimised(Workspace here, String... flags) throws IOException {
        Workspace.sinter("opt", List.of(flags), here.file("in.wasm"), "-o", here.file("out.wasm"))
                .succeeded();
        return here.run(Tools.peer("wasm2wat"), FEATURES, "out.wasm")
                .succeeded()
                .text();
    }
}
