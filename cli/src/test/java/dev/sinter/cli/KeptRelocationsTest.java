package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --emit-relocs}, as LLVM's and wabt's tools read it. */
class KeptRelocationsTest {
    private static final String SOURCE = """
            #include <stdio.h>
            int zeros[10];
            static int numbers[] = {1, 2, 3};
            int *volatile places[] = {&zeros[3], &numbers[2]};
            static int twice(int x) { return 2 * x; }
            int (*volatile hook)(int) = twice;
            int main(void) { char text[20]; snprintf(text, 20, "%d", hook(*places[1]) + zeros[1]); puts(text); }
            """;

    private static final Pattern RELOCATION = Pattern.compile("(?m)^(\\w+) R_WASM_(\\w+) +(\\S+)\\+(\\d+)$");

    private Workspace here;
    private Path module;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
        module = here.file("app.wasm");
    }

    private Outcome link(Path object, String level) {
        return Workspace.sinter("link", "--emit-relocs", level, object, Toolchain.runtime("command"), "-o", module)
                .succeeded();
    }

    private List<MatchResult> matches(Pattern pattern, Object... command) throws IOException {
        return pattern.matcher(here.run(command).succeeded().text()).results().toList();
    }

    private List<MatchResult> relocations(SectionId section) throws IOException {
        return matches(RELOCATION, Toolchain.llvm("llvm-objdump"), "-r", "--section=" + section.name(), module);
    }

    private List<String> targets(SectionId section) throws IOException {
        return relocations(section).stream()
                .map(row -> row.group(2) + " " + row.group(3) + "+" + row.group(4))
                .toList();
    }

    private List<String> symbols() throws IOException {
        return matches(Pattern.compile("(?m)[TDW] .*$"), Toolchain.llvm("llvm-nm"), module).stream()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void theTablesHaveWhatWasmLdsHave() throws IOException {
        Path object = here.compile("main.c", SOURCE, "-g");
        here.run(Toolchain.wasmLd("22"), "--emit-relocs", object, Toolchain.runtime("command"), "-o", module)
                .succeeded();
        List<String> code = targets(SectionId.CODE);
        List<String> data = targets(SectionId.DATA);
        List<String> symbols = symbols();

        assertThat(link(object, "-O2").errors()).contains("not optimised");

        // Types are numbered differently, and the C library's inner functions have several names.
        assertThat(targets(SectionId.CODE))
                .containsAll(code.stream()
                        .filter(row -> !row.startsWith("TYPE") && !row.contains(" __"))
                        .toList());
        assertThat(targets(SectionId.DATA))
                .contains("MEMORY_ADDR_I32 zeros+12")
                .containsExactlyInAnyOrderElementsOf(data);
        assertThat(symbols())
                .contains("D zeros", "T puts")
                .containsAll(
                        symbols.stream().filter(row -> !row.contains(" __")).toList());
        here.run(Toolchain.llvm("llvm-dwarfdump"), "--debug-line", module).succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-flto"})
    void eachSiteHoldsTheValueOfItsSymbol(String form) throws IOException {
        assertThat(link(here.compile("main.c", SOURCE, form), "-O0").errors()).isEmpty();
        assertThat(here.execute(module)).isEqualTo("6\n");

        Map<String, Integer> values = new HashMap<>();
        for (MatchResult row : matches(Pattern.compile("(?m)^(\\w+) D (.*)$"), Toolchain.llvm("llvm-nm"), module)) {
            values.put(row.group(2), Integer.parseInt(row.group(1), 16));
        }
        for (MatchResult row : matches(
                Pattern.compile("F <(\\w+)> func=(\\d+) .*binding=global"), Tools.peer("wasm-objdump"), "-x", module)) {
            values.put(row.group(1), Integer.parseInt(row.group(2)));
        }
        Sections file = Sections.split(Source.generated(Files.readAllBytes(module)));
        for (SectionId section : List.of(SectionId.CODE, SectionId.DATA)) {
            assertThat(relocations(section))
                    .filteredOn(row -> row.group(2).matches("MEMORY.*|FUNCTION.*") && values.containsKey(row.group(3)))
                    .hasSizeGreaterThan(1)
                    .allSatisfy(row -> assertThat(valueAt(file.find(section).payload(), row))
                            .as(row.group())
                            .isEqualTo(values.get(row.group(3)) + Integer.parseInt(row.group(4))));
        }
    }

    private static int valueAt(Slice section, MatchResult relocation) {
        int site = section.start() + Integer.parseInt(relocation.group(1), 16);
        if (relocation.group(2).endsWith("I32")) {
            return ByteBuffer.wrap(section.source().bytes())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getInt(site);
        }
        ByteReader in = new Slice(section.source(), site, section.end()).reader();
        int value = in.u32();
        assertThat(in.position() - site).isEqualTo(5);
        return value;
    }
}
