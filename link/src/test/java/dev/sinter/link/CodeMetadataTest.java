package dev.sinter.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.WasmModule;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodeMetadataTest {
    private static final String HINTS = "metadata.code.instr_freq";

    private Workspace files;

    @BeforeEach
    void createWorkspace(@TempDir Path folder) {
        files = new Workspace(folder);
    }

    @Test
    void hintsFollowTheirFunctionsAndComeBeforeTheCode() {
        ObjectBuilder first = new ObjectBuilder()
                .function("dead")
                .function("f", ObjectBuilder.WEAK)
                .function("_start", "f", "g")
                .customSection(HINTS, "\3" + hint(1, 10) + hint(2, 11) + hint(3, 12));
        ObjectBuilder second = new ObjectBuilder().function("g").function("f").customSection(HINTS, "\1" + hint(1, 13));
        WasmModule module = files.link(files.write("a.o", first), files.write("b.o", second));

        assertThat(Workspace.functionNames(module)).containsExactly("_start", "g", "f");
        assertThat(hints(module)).singleElement().satisfies(section -> {
            assertThat(section.payload().toArray()).asString().isEqualTo("\2" + hint(0, 12) + hint(2, 13));
            assertThat(section.after()).isLessThan(SectionId.CODE);
        });
        assertThat(files.warnings).isEmpty();
    }

    @Test
    void movingCodeDropsHintsWithAWarning() {
        assertThat(hints(files.link(objectWith("\1" + hint(0, 1)), "-O1"))).isEmpty();
        assertThat(files.warnings).singleElement().asString().contains("a.o", "offsets into functions");
    }

    @Test
    void refusesAHintForAnUnknownFunction() {
        assertThatThrownBy(() -> files.link(objectWith("\1" + hint(1, 1))))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("a.o", HINTS, "unknown");
    }

    private String objectWith(String hints) {
        return files.write("a.o", new ObjectBuilder().function("_start").customSection(HINTS, hints));
    }

    /** A function's entry, which says that the branch at this offset is likely. */
    private static String hint(int function, int offset) {
        return (char) function + "\1" + (char) offset + "\1\1";
    }

    private static List<CustomSection> hints(WasmModule module) {
        return module.customSections().stream()
                .filter(section -> section.name().equals(HINTS))
                .toList();
    }
}
