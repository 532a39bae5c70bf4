package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each faulty program in the resources is reported with the right kind and function, and its corrected twin is silent. A case
 * starts with {@code === FILE KIND WORD...}. The kind {@code stack} is a frame's from an object, and a variable's from bitcode.
 * The words are clang's flags; {@code via=NAME} if the error is within that function, which {@code culprit} calls; {@code libc}
 * if wasm64 cannot build it; and {@code bitcode} if an object does not show the error.
 */
class SafetyCasesTest {
    private static final Path FOLDER = Workspace.RESOURCES.resolve("safety");

    record Build(String level, boolean isBitcode, boolean is64) {
        @Override
        public String toString() {
            return level + (isBitcode ? " -flto" : "") + (is64 ? " wasm64" : "");
        }
    }

    record Case(String file, String kind, List<String> words, String source) {
        List<Build> builds() {
            List<Build> builds = new ArrayList<>();
            for (int bits = 0; bits < 8; bits++) {
                Build build = new Build((bits & 1) == 0 ? "-O0" : "-O2", (bits & 2) != 0, (bits & 4) != 0);
                if ((build.isBitcode || !words.contains("bitcode")) && !(build.is64 && words.contains("libc"))) {
                    builds.add(build);
                }
            }
            return builds;
        }

        Optional<String> via() {
            return words.stream()
                    .filter(word -> word.startsWith("via="))
                    .map(word -> word.substring("via=".length()))
                    .findFirst();
        }

        @Override
        public String toString() {
            return file;
        }
    }

    @TempDir
    static Path shared;

    static Stream<Arguments> cases() throws IOException {
        List<Arguments> runs = new ArrayList<>();
        int turn = 0;
        for (String topic : List.of("heap", "static", "wide", "objects")) {
            for (String text : Files.readString(FOLDER.resolve(topic + ".cases"))
                    .substring(4)
                    .split("\n=== ", -1)) {
                List<String> words =
                        List.of(text.lines().findFirst().orElseThrow().split(" "));
                Case one = new Case(
                        words.get(0), words.get(1), words.subList(2, words.size()), text.substring(text.indexOf('\n')));
                List<Build> builds = one.builds();
                for (Build build : Campaign.TAKES_ALL ? builds : List.of(builds.get(turn++ % builds.size()))) {
                    if (one.file.startsWith(System.getProperty("case", ""))) {
                        runs.add(Arguments.of(one, build));
                    }
                }
            }
        }
        return runs.stream();
    }

    @BeforeAll
    static void compileTheBareLibrary() throws IOException {
        new Workspace(shared)
                .run(
                        Toolchain.clang(),
                        "--target=wasm64",
                        "-O1",
                        "-ffreestanding",
                        "-fno-inline",
                        "-c",
                        FOLDER.resolve("bare.c"))
                .succeeded();
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("cases")
    void isReportedAndItsTwinIsNot(Case subject, Build build, @TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        here.write(subject.file, subject.source);
        Outcome faulty = run(here, subject, build, true);
        String kind = !subject.kind.equals("stack")
                ? subject.kind
                : build.isBitcode ? "stack-variable-overflow" : "stack-frame-overflow";
        assertThat(faulty.errors()).startsWith("memory-safety: " + kind + ": ");
        assertThat(faulty.status()).isEqualTo(1);
        List<String> calls = faulty.errors()
                .lines()
                .skip(1)
                .takeWhile(line -> line.startsWith("    #"))
                .map(line -> line.replaceAll("^ *#\\d+ (\\w+::)?|\\(.*", ""))
                .toList();
        if (subject.via().isPresent()) {
            assertThat(calls)
                    .as(faulty.errors())
                    .containsSubsequence(subject.via().get(), "culprit");
        } else {
            assertThat(calls).as(faulty.errors()).startsWith("culprit");
        }

        assertThat(run(here, subject, build, false).succeeded().errors()).isEmpty();
    }

    private static Outcome run(Workspace here, Case subject, Build build, boolean isFaulty) throws IOException {
        boolean isCpp = subject.file.endsWith(".cpp");
        Path object = here.compile(
                subject.file,
                Workspace.words(
                        List.of(
                                build.level,
                                "-w",
                                "-DFAULTY=" + (isFaulty ? 1 : 0),
                                "-include",
                                FOLDER.resolve("prelude.h")),
                        subject.words.stream()
                                .filter(word -> word.startsWith("-"))
                                .toList(),
                        build.isBitcode ? List.of("-flto") : List.of(),
                        build.is64 ? List.of("--target=wasm64") : List.of(),
                        isCpp ? List.of("--driver-mode=g++", "-fno-exceptions") : List.of()));
        List<?> libraries = build.is64 ? List.of("-mwasm64", shared.resolve("bare.o")) : Toolchain.runtime("command");
        Toolchain.link(
                        List.of(
                                List.of(object, "--plugin=memory-safety"),
                                isCpp ? List.of("-lc++", "-lc++abi") : List.of(),
                                libraries),
                        build.level,
                        List.of(),
                        here.file("app.wasm"))
                .succeeded();
        return here.attempt("app.wasm");
    }
}
