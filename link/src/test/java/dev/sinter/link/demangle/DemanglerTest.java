package dev.sinter.link.demangle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerTest {
    private static final Path LIBRARY = Path.of("/usr/lib/wasm32-wasi/libc++.a");
    private static final Path LLVM = Path.of("/usr/lib/llvm-19/bin");

    private static Map<String, String> examples() throws IOException {
        try (InputStream file = DemanglerTest.class.getResourceAsStream("examples.txt")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("_"))
                    .map(line -> line.split(" ", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (a, b) -> a, LinkedHashMap::new));
        }
    }

    @TestFactory
    Stream<DynamicTest> eachExampleGivesItsName() throws IOException {
        return examples().entrySet().stream()
                .map(example -> DynamicTest.dynamicTest(
                        example.getKey(),
                        () -> assertThat(Demangler.demangle(example.getKey())).isEqualTo(example.getValue())));
    }

    @Test
    void theStandardLibraryReadsAsLlvmHasIt(@TempDir Path folder) throws IOException {
        assumeTrue(Files.exists(LIBRARY) && Files.exists(LLVM), "needs " + LIBRARY + " and " + LLVM);
        List<String> symbols = linesOf(
                        new ProcessBuilder(LLVM.resolve("llvm-nm").toString(), "-j", LIBRARY.toString()))
                .filter(line -> line.startsWith("_Z"))
                .toList();
        Path list = Files.write(folder.resolve("symbols"), symbols);
        Stream<String> expected =
                linesOf(new ProcessBuilder(LLVM.resolve("llvm-cxxfilt").toString()).redirectInput(list.toFile()));

        assertThat(symbols).hasSizeGreaterThan(1_000);
        assertThat(symbols.stream().map(Demangler::demangle).toList()).isEqualTo(expected.toList());
    }

    private static Stream<String> linesOf(ProcessBuilder command) throws IOException {
        Process process = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "main",
                "_Z",
                "_R",
                "_Read",
                "_Zoo1",
                "_Z3fo",
                "_Z1fS_",
                "_Z1fT_",
                "_Z1fvx",
                "_Z99999999999f",
                "_ZN1AcvT_IS1_EEv",
                "_ZN1AcvT_IS0_EEv",
                "_RB_",
                "_RNvB_1a"
            })
    void whatCannotBeReadStaysAsItIs(String symbol) {
        assertThat(Demangler.demangle(symbol)).isSameAs(symbol);
    }

    @Test
    void deepNamesStayAsTheyAre() {
        int depth = 100_000;
        assertThat(List.of(
                        "_Z1f" + "P".repeat(depth) + "i",
                        "_Z1f" + "U1a".repeat(depth) + "i",
                        "_Z1fI" + "J".repeat(depth),
                        "_Z1fI" + "Tp".repeat(depth),
                        "_Z1fDT" + "ng".repeat(depth) + "fp_E",
                        "_Z" + "Z".repeat(depth),
                        "_ZN" + "1a".repeat(depth) + "E",
                        "_R" + "Nv".repeat(depth),
                        "_RIC1a" + "S".repeat(depth) + "hE"))
                .allMatch(symbol -> Demangler.demangle(symbol).equals(symbol));
    }

    @Test
    void namesThatDoubleAtEachStepStayAsTheyAre() {
        StringBuilder cxx = new StringBuilder("_Z1f1aIiE");
        for (int step = 0; step < 36; step++) {
            String previous = "S" + Integer.toString(step, 36).toUpperCase(Locale.ROOT) + "_";
            cxx.append("S_I").append(previous).append(previous).append('E');
        }
        String shortCxx = cxx.substring(0, cxx.indexOf("S_IS1_"));
        // Each tuple holds the one inside it, and a reference to that one.
        String digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        IntFunction<String> rust = depth -> IntStream.range(0, depth)
                .mapToObj(level -> "B" + digits.charAt(3 + depth - level) + "_E")
                .collect(Collectors.joining("", "_RIC1a" + "T".repeat(depth) + "h", "E"));

        assertThat(Demangler.demangle(shortCxx)).isEqualTo("f(a<int>, a<a<int>, a<int>>)");
        assertThat(Demangler.demangle(cxx.toString())).isEqualTo(cxx.toString());
        assertThat(Demangler.demangle(rust.apply(2))).isEqualTo("a::<((u8, u8), (u8, u8))>");
        assertThat(Demangler.demangle(rust.apply(50))).isEqualTo(rust.apply(50));
    }

    @Test
    void damagedSymbolsNeverThrow() throws IOException {
        List<String> symbols = List.copyOf(examples().keySet());
        Random random = new Random(1);
        int readable = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            String head = symbols.get(random.nextInt(symbols.size()));
            String tail = random.nextBoolean() ? head : symbols.get(random.nextInt(symbols.size()));
            String symbol = head.substring(0, random.nextInt(2, head.length() + 1))
                    + tail.substring(random.nextInt(2, tail.length() + 1));
            readable += Demangler.demangle(symbol).equals(symbol) ? 0 : 1;
        }
        assertThat(readable).isBetween(1_000, 19_000);
    }
}
