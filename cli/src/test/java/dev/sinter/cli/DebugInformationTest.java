package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DWARF stays exact at -O0, as LLVM's tools read it. */
class DebugInformationTest {
    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-gdwarf-4", "-gdwarf-5"})
    void verifiesAsWellAsWasmLds(String version) throws IOException {
        List<Object> inputs = inputs(version);
        Workspace.sinter("link", inputs, "-o", here.file("ours.wasm")).succeeded();
        here.run(Toolchain.wasmLd("22"), inputs, "-o", "theirs.wasm").succeeded();

        assertThat(here.execute("ours.wasm")).isEqualTo("13\n");
        assertThat(complaints("ours.wasm")).isSubsetOf(complaints("theirs.wasm"));
        assertThat(complaints("ours.wasm"))
                .hasSizeLessThanOrEqualTo(complaints("theirs.wasm").size());
        assertThat(sourceOfEachFunction("ours.wasm"))
                .anyMatch(place -> place.matches("triple .*other.cpp:5"))
                .containsAll(sourceOfEachFunction("theirs.wasm"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-gdwarf-4", "-gdwarf-5"})
    void mergedStringsReadTheSame(String version) throws IOException {
        List<Object> inputs = inputs(version);
        Workspace.sinter("link", inputs, "-o", here.file("merged.wasm")).succeeded();
        Workspace.sinter("link", inputs, "-O0", "-o", here.file("apart.wasm")).succeeded();
        here.run(Toolchain.wasmLd("22"), inputs, "-o", "theirs.wasm").succeeded();

        assertThat(quotedStrings("merged.wasm", "--debug-info", "--debug-line"))
                .contains("triple")
                .isEqualTo(quotedStrings("apart.wasm", "--debug-info", "--debug-line"));
        assertThat(quotedStrings("merged.wasm", "--debug-str", "--debug-line-str"))
                .hasSizeLessThan(quotedStrings("apart.wasm", "--debug-str", "--debug-line-str")
                        .size())
                .hasSameSizeAs(quotedStrings("theirs.wasm", "--debug-str", "--debug-line-str"));
    }

    /** They have dead code and a discarded comdat, whose entries must point nowhere. */
    private List<Object> inputs(String debugFlag) throws IOException {
        String shared = "inline int twice(int x) { return 2 * x; }\n";
        List<Object> inputs = new ArrayList<>();
        inputs.add(here.compile("main.cpp", shared + """
                #include <stdio.h>
                extern "C" int triple(int);
                int main() { printf("%d\\n", twice(2) + triple(3)); }
                """, "-O0", debugFlag));
        inputs.add(here.compile("other.cpp", shared + """
                int unused_data = 4, factor = 1;
                int unused(int x) { return x + unused_data; }

                extern "C" int triple(int x) { return twice(x) + factor * x; }
                """, "-O0", debugFlag));
        inputs.addAll(Toolchain.runtime("command"));
        return inputs;
    }

    private List<String> quotedStrings(String module, String... sections) throws IOException {
        Outcome dump = here.run(Toolchain.llvm("llvm-dwarfdump"), List.of(sections), module);
        return matches("\"(.*)\"", dump.succeeded().text()).stream()
                .map(match -> match.group(1))
                .toList();
    }

    private List<String> complaints(String module) throws IOException {
        Outcome verdict = here.run(Toolchain.llvm("llvm-dwarfdump"), "--verify", module);
        assertThat(verdict.text()).contains("Verifying unit");
        return (verdict.text() + verdict.errors())
                .lines()
                .filter(line -> line.startsWith("error:") || line.startsWith("warning:"))
                .map(line -> line.replaceAll("0x\\p{XDigit}+", "0x"))
                .toList();
    }

    /** Each function's name, with the place that DWARF gives for its first instruction. */
    private List<String> sourceOfEachFunction(String module) throws IOException {
        String listing = here.run(Tools.peer("wasm-objdump"), "-h", "-d", module)
                .succeeded()
                .text();
        int codeStart = Integer.parseInt(
                matches("Code start=0x(\\w+)", listing).getFirst().group(1), 16);
        List<MatchResult> functions = matches("<(.*)>:\n(?:.*\\| local\\[.*\n)* (\\w+):", listing);
        List<String> addresses = functions.stream()
                .map(function -> Integer.toHexString(Integer.parseInt(function.group(2), 16) - codeStart))
                .toList();
        Outcome lookUp = here.run(Toolchain.llvm("llvm-addr2line"), "-e", module, addresses);
        List<String> places = lookUp.succeeded().text().lines().toList();
        return IntStream.range(0, functions.size())
                .mapToObj(i -> functions.get(i).group(1) + " at " + places.get(i))
                .toList();
    }

    private static List<MatchResult> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }
}
