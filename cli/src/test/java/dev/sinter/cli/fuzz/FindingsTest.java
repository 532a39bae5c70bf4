package dev.sinter.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sinter.cli.Workspace;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the fuzzer's seeds valid, and the faults that it found fixed. */
class FindingsTest {
    static List<String> parsers() {
        return Target.ALL.keySet().stream().sorted().toList();
    }

    /** Each is named {@code FAULT.PARSER}. */
    static List<Path> findings() throws IOException {
        return Workspace.resources("findings");
    }

    @ParameterizedTest
    @MethodSource("parsers")
    void theSeedsAreAccepted(String parser, @TempDir Path folder) throws IOException {
        Target target = Target.ALL.get(parser).get();

        assertThat(target.seeds(new Workspace(folder)))
                .isNotEmpty()
                .allSatisfy(seed -> assertThatNoException().isThrownBy(() -> target.consume(seed)));
    }

    @ParameterizedTest
    @MethodSource("findings")
    void aFindingIsAcceptedOrRefused(Path finding) throws IOException {
        String name = finding.getFileName().toString();
        Target target =
                Target.ALL.get(name.substring(name.lastIndexOf('.') + 1)).get();
        byte[] input = Files.readAllBytes(finding);

        assertThat(catchThrowable(() -> target.consume(input)))
                .satisfiesAnyOf(
                        thrown -> assertThat(thrown).isNull(),
                        thrown -> assertThat(thrown).isInstanceOf(InputException.class));
    }
}
