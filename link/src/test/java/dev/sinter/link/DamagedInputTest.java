package dev.sinter.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.link.ArchiveBuilder.Form;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.Sections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever is done to an input, the link succeeds or ends in an {@link InputException}; anything else fails a test. */
class DamagedInputTest {
    private static final int MUTATIONS = Integer.getInteger("sinter.mutations", 800);
    private static final byte[] EDGES = {0, 1, 2, 3, 4, 5, 0x10, 0x7f, (byte) 0x80, (byte) 0xff};
    private static final List<List<String>> MODES = List.of(
            List.of("-O0", "--Map=unwritten", "--import-undefined"),
            List.of("-O1", "--export-all", "--no-gc-sections", "--allow-undefined"),
            List.of("--shared-memory", "--import-memory", "--export-all", "--allow-undefined", "--no-check-features"),
            List.of("--allow-undefined", "--wrap=external", "--export-dynamic"));

    private Workspace files;

    @BeforeEach
    void createWorkspace(@TempDir Path folder) {
        files = new Workspace(folder);
    }

    /** Clang's output for the source beside it, which has one of most things that an object file can. */
    private static byte[] sample() throws IOException {
        try (var in = DamagedInputTest.class.getResourceAsStream("sample.o")) {
            return in.readAllBytes();
        }
    }

    private static String[] arguments(String input, List<String> mode) {
        return Stream.concat(Stream.of(input), mode.stream()).toArray(String[]::new);
    }

    @Test
    void theSampleLinksInEveryMode() throws IOException {
        String sample = files.write("sample.o", sample());
        for (List<String> mode : MODES) {
            assertThat(files.link(arguments(sample, mode)).exports())
                    .extracting(Export::name)
                    .contains("_start");
        }
    }

    @Test
    void aMutatedObject() throws IOException {
        byte[] sample = sample();
        int linking = Sections.split(Source.generated(sample))
                .findCustom("linking")
                .payload()
                .start();
        assertThat(refusals(sample, 0, MUTATIONS)).isPositive();
        assertThat(refusals(sample, linking, MUTATIONS)).isBetween(MUTATIONS / 4, MUTATIONS - 1);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "THIN")
    void aMutatedArchive(Form form) {
        assertThat(refusals(archive(form), 0, MUTATIONS / 5)).isPositive();
    }

    @ParameterizedTest
    @EnumSource(names = {"GNU", "BSD"})
    void aTruncatedArchive(Form form) {
        byte[] archive = archive(form);
        for (int length = 0; length < archive.length - 1; length++) {
            String path = files.write("cut.a", Arrays.copyOf(archive, length));
            assertThatThrownBy(() -> files.link(path)).isInstanceOf(InputException.class);
        }
    }

    @Test
    void aTruncatedMemberIsNamedWithItsArchiveAndTheOffset() throws IOException {
        byte[] sample = sample();
        for (Section section : Sections.split(Source.generated(sample)).all()) {
            byte[] cut = Arrays.copyOf(sample, section.payload().end() - 1);
            String path = files.write(
                    "lib.a",
                    new ArchiveBuilder(Form.GNU).add("cut.o", cut, "_start").build());
            assertThatThrownBy(() -> files.link(path)).hasMessageStartingWith(path + "(cut.o): at offset 0x");
        }
    }

    private static byte[] archive(Form form) {
        return new ArchiveBuilder(form)
                .add(
                        "a member with a long name.o",
                        new ObjectBuilder().function("_start", "f").build(),
                        "_start")
                .add("f.o", new ObjectBuilder().function("f").build(), "f")
                .build();
    }

    private int refusals(byte[] original, int from, int rounds) {
        Random random = new Random(from);
        int refusals = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] mutant = original.clone();
            for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
                int at = random.nextInt(from, mutant.length);
                mutant[at] = random.nextBoolean()
                        ? EDGES[random.nextInt(EDGES.length)]
                        : (byte) (mutant[at] ^ 1 << random.nextInt(8));
            }
            try {
                files.linkUnchecked(_ -> {}, arguments(files.write("mutant", mutant), MODES.get(round % MODES.size())));
            } catch (InputException refusal) {
                refusals++;
            }
        }
        return refusals;
    }
}
