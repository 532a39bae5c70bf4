package dev.sinter.link.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.junit.jupiter.api.Test;

class ProgramFileTest {
    private static final String UNSAVED = "%s is new: give it a section in ProgramFormat, and a value in Specimen";

    /** By content, wherever the bytes lie and however much room the arrays have. */
    private static final RecursiveComparisonConfiguration BY_CONTENT = RecursiveComparisonConfiguration.builder()
            .withEqualsForType((a, b) -> Arrays.equals(a.toArray(), b.toArray()), Slice.class)
            .withEqualsForType((a, b) -> rows(a).equals(rows(b)), Relocations.class)
            .build();

    private static List<?> rows(Relocations all) {
        return IntStream.range(0, all.count())
                .mapToObj(i -> List.of(all.offset(i), all.type(i), all.target(i), all.addend(i)))
                .toList();
    }

    private static MergedProgram read(byte[] bytes) {
        return ProgramFile.decode(new Source("app.program", bytes));
    }

    @Test
    void everythingComesBack() {
        byte[] file = ProgramFile.write(Specimen.make());
        assertThat(read(file)).usingRecursiveComparison(BY_CONTENT).isEqualTo(Specimen.make());
        assertThat(ProgramFile.write(read(file))).isEqualTo(file);
    }

    /** With the test above, this fails for any state that is not saved. A record's new component stops the compiler. */
    @Test
    void theSpecimenGivesEveryFieldAValue() throws IllegalAccessException {
        Program program = Specimen.make().program();
        assertVaries(new Program(), List.of(program));
        assertVaries(new History(), List.of(program.history()));
        assertVaries(new Function(null, 0, null), program.functions());
    }

    private static <T> void assertVaries(T blank, List<T> specimens) throws IllegalAccessException {
        for (Field field : blank.getClass().getDeclaredFields()) {
            field.setAccessible(true);
            boolean varies = Modifier.isStatic(field.getModifiers());
            for (T specimen : specimens) {
                varies |= !Objects.deepEquals(field.get(specimen), field.get(blank));
            }
            assertThat(varies).as(UNSAVED, field).isTrue();
        }
    }

    /** The file names each constant of the first version, so renaming one fails here. Never replace it. */
    @Test
    void theFirstVersionsSpecimenStillOpens() throws IOException {
        try (InputStream file = getClass().getResourceAsStream("/specimen-1.program")) {
            MergedProgram old = read(file.readAllBytes());
            MergedProgram now = Specimen.make();
            assertThat(old).usingRecursiveComparison().ignoringFields("program").isEqualTo(now);
            assertThat(old.program().functions().get(1).promises())
                    .isEqualTo(new Promises(Promises.COLD, Long.MIN_VALUE));
            assertThat(old.program().dataObjects())
                    .usingRecursiveComparison(BY_CONTENT)
                    .isEqualTo(now.program().dataObjects());
            assertThat(now.program().dataSymbols()).containsAll(old.program().dataSymbols());
        }
    }

    /** It adds places, locations and hints. Never replace it either. */
    @Test
    void theSecondVersionsSpecimenStillOpens() throws IOException {
        try (InputStream file = getClass().getResourceAsStream("/specimen-2.program")) {
            Program old = read(file.readAllBytes()).program();
            Program now = Specimen.make().program();
            assertThat(old.functions()).usingRecursiveComparison(BY_CONTENT).isEqualTo(now.functions());
            assertThat(old.sources()).usingRecursiveComparison().isEqualTo(now.sources());
        }
    }

    @Test
    void theBitsThatAreSavedAsNumbersKeepTheirMeanings() {
        assertThat(List.of(
                        DataObject.READ_ONLY,
                        DataObject.THREAD_LOCAL,
                        DataObject.RETAINED,
                        DataObject.STRING,
                        DataObject.ZEROED))
                .containsExactly(1, 2, 4, 8, 16);
        assertThat(List.of(
                        Promises.ALWAYS_INLINE,
                        Promises.INLINE_HINT,
                        Promises.NO_INLINE,
                        Promises.COLD,
                        Promises.SMALL,
                        Promises.WRITES_NO_MEMORY))
                .containsExactly(1, 2, 4, 8, 16, 32);
        assertThat(Stream.of(MergedProgram.Progress.values()).map(Enum::name))
                .contains("WAITING", "EDITED", "OPTIMISED");
    }

    @Test
    void everyTruncationAndEveryChangedByteIsRefused() {
        byte[] whole = ProgramFile.write(Specimen.make());
        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 << at % Byte.SIZE);
            for (byte[] damaged : List.of(Arrays.copyOf(whole, at), changed)) {
                assertThatThrownBy(() -> read(damaged))
                        .isInstanceOf(InputException.class)
                        .hasMessageContainingAll("app.program", "hint: ");
            }
        }
    }

    @Test
    void aLaterVersionIsRefusedByName() {
        byte[] file = ProgramFile.write(Specimen.make());
        file[Integer.BYTES]++;
        assertThatThrownBy(() -> read(file))
                .hasMessageContainingAll("version " + (ProgramFile.VERSION + 1), "the release of Sinter that saved it");
    }

    @Test
    void anUnknownSectionIsNotIgnored() {
        byte[] file = ProgramFile.write(Specimen.make());
        ByteWriter content = new ByteWriter();
        content.bytes(file, ProgramFile.HEADER_BYTES, file.length);
        content.name("novelty");
        content.sized(Slice.EMPTY);
        assertThatThrownBy(() -> read(ProgramFile.sealed(content.toSlice())))
                .hasMessageContaining("unknown section novelty");
    }
}
