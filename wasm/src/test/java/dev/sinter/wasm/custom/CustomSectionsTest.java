package dev.sinter.wasm.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sinter.wasm.custom.NameSection.Space;
import dev.sinter.wasm.custom.TargetFeaturesSection.Entry;
import dev.sinter.wasm.custom.TargetFeaturesSection.Policy;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.spec.Hex;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomSectionsTest {
    @Test
    void namesAreReadAndWrittenAsWabtHasThem(@TempDir Path folder) throws IOException {
        Path text = Files.writeString(folder.resolve("names.wat"), """
                (module $whole (type $type (func)) (import "a" "b" (func $imported)) (func $second (local $x i32))
                  (table $table 1 funcref) (memory $memory 1) (global $global i32 (i32.const 0)) (tag $tag)
                  (elem $elem func) (data "") (data $data ""))
                """);
        Path binary = folder.resolve("names.wasm");
        Tools.run(Tools.peer("wat2wasm"), "--enable-all", "--debug-names", text.toString(), "-o", binary.toString());
        Source source = new Source("names.wasm", Files.readAllBytes(binary));
        Slice payload = Sections.split(source).findCustom(NameSection.NAME).payload();

        NameSection section = NameSection.read(payload);

        assertThat(section.moduleName()).isEqualTo("whole");
        assertThat(section.names(Space.FUNCTION)).containsOnly(entry(0, "imported"), entry(1, "second"));
        assertThat(section.names(Space.DATA_SEGMENT)).containsOnly(entry(1, "data"));
        assertThat(Stream.of(Space.TYPE, Space.TABLE, Space.MEMORY, Space.GLOBAL, Space.ELEMENT_SEGMENT, Space.TAG))
                .map(space -> section.names(space).get(0))
                .containsExactly("type", "table", "memory", "global", "elem", "tag");
        assertThat(section.write().toArray()).isEqualTo(payload.toArray());
    }

    @Test
    void addedNamesAreWrittenInOrderAmongUnknownSubsections() {
        NameSection section = NameSection.read(Hex.slice("02 01 00  63 02 abcd"));
        section.names(Space.GLOBAL).put(0, "g");
        section.names(Space.FUNCTION).put(200, "é");
        section.names(Space.FUNCTION).put(3, "f");

        assertThat(section.write().toArray())
                .isEqualTo(Hex.bytes("01 09 02 03 0166 c801 02c3a9  02 01 00  07 04 01 00 0167  63 02 abcd"));
    }

    @Test
    void producersMergeWithTheFirstVersionOfEach() {
        String sdk = "03 73646b";
        ProducersSection section = ProducersSection.read(Hex.slice("01" + sdk + "01 0161 0131"));
        section.merge(Hex.slice("01" + sdk + "02 0162 00 0161 0132"));
        section.add(ProducersSection.LANGUAGE, "C", "");

        assertThat(section.entries(ProducersSection.SDK)).containsExactly(entry("a", "1"), entry("b", ""));
        assertThat(section.write().toArray())
                .isEqualTo(Hex.bytes("02 08 6c616e6775616765 01 0143 00" + sdk + "02 0161 0131 0162 00"));
    }

    @Test
    void targetFeaturesKeepTheirPolicies() {
        Slice payload = Hex.slice("03 2b 0161 2d 0162 3d 0163");

        TargetFeaturesSection section = TargetFeaturesSection.read(payload);

        assertThat(section.entries())
                .containsExactly(
                        new Entry(Policy.USED, "a"),
                        new Entry(Policy.DISALLOWED, "b"),
                        new Entry(Policy.REQUIRED, "c"));
        assertThat(section.write().toArray()).isEqualTo(payload.toArray());
    }

    @Test
    void malformedSectionsAreRefusedWithTheirOffsets() {
        assertThatThrownBy(() -> NameSection.read(Hex.slice("01 02 00 00")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("0x3: a subsection of the name section is longer");
        assertThatThrownBy(() -> ProducersSection.read(Hex.slice("00 00")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("0x1: the producers section is longer");
        assertThatThrownBy(() -> TargetFeaturesSection.read(Hex.slice("01 3f 0161")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("0x1: malformed feature prefix 0x3f");
    }
}
