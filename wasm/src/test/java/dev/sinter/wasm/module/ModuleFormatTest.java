package dev.sinter.wasm.module;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.spec.Hex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleFormatTest {
    /** A custom section before, between and after a type section and a memory section. */
    private static final String INTERLEAVED = "00 03 0161 01  01 04 01600000  00 03 0162 02  05 03 010001  00 02 0161";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | the file is empty
            7f454c46 02010100   | an ELF file
            cffaedfe 07000001   | a Mach-O file
            4243c0de 35140000   | LLVM bitcode
            213c6172 63683e0a   | an archive
            1f8b0800 00000000   | gzip
            286d6f64 756c6529   | it is text
            efbbbf28 29 0d0a    | it is text
            00010203            | does not start with \\0asm
            0061736d 0d000100   | component
            0061736d 02000000   | unknown binary version 2
            0061736d 0100       | unexpected end of file
            0061736d 01000000 0a 7f 01 | the code section has 127 bytes, but the file ends after 1
            """)
    void aWrongFileIsNamedForWhatItIs(String bytes, String finding) {
        assertThatThrownBy(() -> ModuleReader.read(Hex.slice(bytes).source()))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("test.wasm: at offset 0x")
                .hasMessageContaining(finding);
    }

    @Test
    void sectionsKnowTheirOrdinalsAndPayloads() {
        Sections sections = Sections.split(Hex.module(INTERLEAVED));

        assertThat(sections.all())
                .extracting(
                        Section::ordinal,
                        Section::id,
                        Section::name,
                        section -> section.payload().start())
                .containsExactly(
                        tuple(0, SectionId.CUSTOM, "a", 12),
                        tuple(1, SectionId.TYPE, "", 15),
                        tuple(2, SectionId.CUSTOM, "b", 23),
                        tuple(3, SectionId.MEMORY, "", 26),
                        tuple(4, SectionId.CUSTOM, "a", 33));
        assertThat(sections.findCustom("b")).isSameAs(sections.all().get(2));
        assertThat(sections.find(SectionId.CODE)).isNull();
    }

    @Test
    void customSectionsKeepTheirPlaces() {
        Source source = Hex.module(INTERLEAVED);

        assertThat(ModuleWriter.write(ModuleReader.read(source))).isEqualTo(source.bytes());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            an empty section        | 01 01 00                         | ''
            padded numbers          | 05 8500 01 00 818000             | 05 03 01 00 01
            a group of one          | 01 08 01 4e01 4f00 600000        | 01 04 01 600000
            a long reference type   | 04 05 01 6370 0000               | 04 04 01 70 0000
            memory 0                | 0b 08 01 02 00 41000b 01 ff      | 0b 07 01 00 41000b 01 ff
            table 0 with functions  | 09 09 01 02 00 41000b 00 01 00   | 09 07 01 00 41000b 01 00
            table 0 with funcref    | 09 08 01 06 00 41000b 70 00      | 09 06 01 04 41000b 00
            table 0 with externref  | 09 08 01 06 00 41000b 6f 00      | 09 08 01 06 00 41000b 6f 00
            a padded expression     | 06 07 01 7f00 4180000b           | 06 07 01 7f00 4180000b
            """)
    void theShortestFormIsWritten(String description, String sections, String expected) {
        assertThat(ModuleWriter.write(ModuleReader.read(Hex.module(sections))))
                .as(description)
                .isEqualTo(Hex.module(expected).bytes());
    }
}
