package dev.sinter.link;

import static dev.sinter.link.ObjectBuilder.WEAK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.WasmModule;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResolutionTest {
    private Workspace files;

    @BeforeEach
    void createWorkspace(@TempDir Path folder) {
        files = new Workspace(folder);
    }

    @Test
    void reportsUndefinedAndDuplicateSymbolsTogether() {
        String a = files.write(
                "a.o",
                new ObjectBuilder().function("_start", "one", "_Z3twoi", "one").function("twice"));
        String b = files.write("b.o", new ObjectBuilder().function("twice").function("dead", "three"));
        assertThatThrownBy(() -> files.link(a, b))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(
                        "duplicate symbol: twice\n  defined in " + a + "\n  defined in " + b + "\n",
                        "undefined symbol: one\n  referenced by _start in " + a + "\n  hint:",
                        "undefined symbol: two(int)")
                .hasMessageNotContaining("three");
        assertThatThrownBy(() -> files.link(a, b, "--error-limit=1")).hasMessageContaining("2 more not shown");
    }

    @Test
    void suggestsCLinkage() {
        String a = files.write("a.o", new ObjectBuilder().function("_start", "_Z4workv"));
        String b = files.write("b.o", new ObjectBuilder().function("work"));
        assertThatThrownBy(() -> files.link(a, b)).hasMessageContaining(b + " defines work; declare it extern \"C\"");
    }

    @Test
    void prefersAStrongDefinitionToAWeakOneInEitherOrder() {
        String weak = files.write(
                "w.o",
                new ObjectBuilder()
                        .function("_start", "f")
                        .function("f", WEAK, "lost")
                        .function("lost"));
        String strong =
                files.write("s.o", new ObjectBuilder().function("f", "won").function("won"));
        assertThat(Workspace.callees(files.link(weak, strong), "f")).containsExactly("won");
        assertThat(Workspace.callees(files.link(strong, weak), "f")).containsExactly("won");
    }

    @Test
    void aWeakReferenceLoadsNothingAndExcusesNoStrongOne() {
        String weak = files.write(
                "w.o", new ObjectBuilder().function("_start", "f", "&f").weakReference("f"));
        String offer = files.write("f.o", new ObjectBuilder().function("f"));
        WasmModule module = files.link(weak, "--start-lib", offer, "--end-lib");
        assertThat(Workspace.callees(module, "_start")).containsExactly("undefined:f");
        assertThat(module.elements()).isEmpty();

        String strong = files.write("s.o", new ObjectBuilder().function("g", ObjectBuilder.EXPORTED, "f"));
        assertThatThrownBy(() -> files.link(weak, strong)).hasMessageContaining("undefined symbol: f");
    }

    @Test
    void wrapsEvenWhenTheWrapperIsUndefined() {
        String a =
                files.write("a.o", new ObjectBuilder().function("_start", "f").function("f"));
        String wrapper = files.write("w.o", new ObjectBuilder().function("__wrap_f", "__real_f"));
        WasmModule module = files.link(a, "--start-lib", wrapper, "--end-lib", "--wrap=f");
        assertThat(Workspace.callees(module, "_start")).containsExactly("__wrap_f");
        assertThat(Workspace.callees(module, "__wrap_f")).containsExactly("f");

        assertThatThrownBy(() -> files.link(a, "--wrap=f")).hasMessageContaining("undefined symbol: __wrap_f");
        assertThat(files.link(a, "--wrap=f", "--import-undefined").imports())
                .extracting(WasmModule.Import::name)
                .containsExactly("__wrap_f");
    }

    @Test
    void importsWhatAListOfSymbolsAllows() {
        String a = files.write("a.o", new ObjectBuilder().function("_start", "f", "g"));
        String list = files.write("list", "\uFEFFf\r\n# a comment\r\n\r\n  g \r\n".getBytes(StandardCharsets.UTF_8));
        assertThat(files.link(a, "--allow-undefined-file=" + list).imports())
                .extracting(WasmModule.Import::name)
                .containsExactly("f", "g");
    }

    @Test
    void joinsCustomSectionsAndLeavesOutDwarfThatHasNoLines() {
        String a = files.write(
                "a.o",
                new ObjectBuilder()
                        .function("_start")
                        .customSection("note", "ab")
                        .customSection(".debug_str", "x"));
        String b = files.write(
                "b.o", new ObjectBuilder().customSection("note", "cd").customSection(".debug_str", "y"));
        assertThat(files.link(a, b).customSections())
                .extracting(CustomSection::name)
                .containsExactly("note", ".debug_str", "name");
        assertThat(files.link(a, b, "-O2", "--strip-all").customSections())
                .singleElement()
                .satisfies(
                        note -> assertThat(note.payload().toArray()).asString().isEqualTo("abcd"));
        assertThat(files.warnings).isEmpty();

        assertThat(files.link(a, b, "-O2", "--fatal-warnings").customSections())
                .extracting(CustomSection::name)
                .containsExactly("note", "name");
        assertThat(files.warnings).isEmpty();
    }
}
