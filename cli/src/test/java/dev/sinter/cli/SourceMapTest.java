package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Source maps, as Node reads them, say of each trap what DWARF does. */
class SourceMapTest {
    private static final String URL = "sourceMappingURL";

    private Workspace here;
    private PlantedTraps planted;
    private Path map;
    private String writesMap;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
        planted = new PlantedTraps(here);
        map = here.file("app map.json");
        writesMap = "--output-source-map=" + map;
    }

    /** The innermost place of each frame, in the form of traps.mjs. */
    private List<String> placesInDwarf(Path module) throws IOException {
        return planted.symbolise(module).stream()
                .map(frames -> frames.stream().map(lines -> lines.get(1)).collect(Collectors.joining(" ")))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"-g, -O0", "-g, -O2", "-g -flto, -Oz"})
    void aLinkMakesOneFromDwarfThatItNeedNotKeep(String flags, String level) throws IOException {
        List<String> inputs = planted.inputs(flags);
        List<String> expected = placesInDwarf(planted.make("full.wasm", "link", inputs, level));

        Path module =
                planted.make("app.wasm", "link", inputs, level, "--strip-debug", writesMap, "--source-map-url=a.map");
        assertThat(planted.traps(module, map)).isEqualTo(expected);
        assertThat(PlantedTraps.customSections(module)).contains(URL).doesNotContain(".debug_line");
        assertThat(PlantedTraps.sections(module)
                        .findCustom(URL)
                        .payload()
                        .reader()
                        .name())
                .isEqualTo("a.map");

        byte[] direct = Files.readAllBytes(map);
        Path saved = planted.make("app.program", "link", inputs, level, "--emit=program");
        planted.make("app.wasm", "link", saved, "--strip-debug", writesMap);
        assertThat(map).hasBinaryContent(direct);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O1", "-O2", "-Oz"})
    void optTakesAMapOrDwarf(String level) throws IOException {
        Path input = here.file("in.map");
        Path full = planted.make("full.wasm", "link", planted.inputs("-g"), "--output-source-map=" + input);
        Path bare = planted.make("bare.wasm", "opt", "-O0", "--strip-debug", full);
        Path module = planted.make("app.wasm", "opt", level, full, writesMap);
        List<String> expected = placesInDwarf(module);
        assertThat(planted.traps(module, map)).isEqualTo(expected);

        String extras = "\"sourceRoot\": \"\", \"sourcesContent\": [\"a\\u0041\\n\", null]";
        here.write(
                "in.map",
                "\uFEFF{\r\n" + extras + ","
                        + Files.readString(input).substring(1).replace(".c\"", ".moved\""));
        List<String> moved = expected.stream()
                .map(places -> places.replace(".c:", ".moved:"))
                .toList();
        for (Path source : List.of(bare, full)) {
            module = planted.make("app.wasm", "opt", level, source, writesMap, "--input-source-map=" + input);
            assertThat(planted.traps(module, map)).isEqualTo(moved);
            assertThat(map).content().contains("[\"a\\u0041\\n\", null]");
        }
        assertThat(planted.stacks(module)).isEqualTo(PlantedTraps.STACKS);
    }

    @Test
    void namesStayWithTheirSegments() throws IOException {
        Path module = here.assemble("in.wasm", "(func (export \"run\") nop nop unreachable)");
        // The offset 34, which is that of the trap, has source 0, line 1, column 2 and name 1.
        here.write("in.map", "{\"version\":3,\"sources\":[\"a\"],\"names\":[\"x\",\"y\"],\"mappings\":\"kCACEC\"}");
        planted.make("app.wasm", "opt", "-O0", module, writesMap, "--input-source-map=" + here.file("in.map"));
        assertThat(map).content().contains("\"names\":[\"x\",\"y\"],\"mappings\":\"kCACEC,E\"");
    }

    @Test
    void aUrlStaysWhileItIsTrue() throws IOException {
        Path linked = planted.make("in.wasm", "link", planted.inputs("-g"), "--source-map-url=old.map");
        assertThat(planted.make("app.wasm", "opt", "-O0", linked)).hasSameBinaryContentAs(linked);

        assertThat(Workspace.sinter("opt", linked, "-o", here.file("app.wasm"))
                        .succeeded()
                        .errors())
                .contains("the source map's URL");
        assertThat(PlantedTraps.customSections(here.file("app.wasm"))).doesNotContain(URL);

        Path renamed = planted.make("app.wasm", "opt", linked, "--source-map-url=new.map");
        assertThat(PlantedTraps.customSections(renamed)).containsOnlyOnce(URL);
        assertThat(PlantedTraps.sections(renamed)
                        .findCustom(URL)
                        .payload()
                        .reader()
                        .name())
                .isEqualTo("new.map");
    }

    @Test
    void aBadMapOrRequestIsRefusedAndNothingIsWritten() throws IOException {
        Path module = here.assemble("in.wasm", "(func)");
        List<String> opt = Workspace.words("opt", module, "-o", here.file("app.wasm"));
        String start = "{\"version\":3,\"sources\":[\"a\"],\"mappings\":";
        Map<String, String> faults = Map.of(
                "",
                "expected '{'",
                "{\"x\":" + "[".repeat(100_000),
                "expected a value",
                "{\"version\":2}",
                "the version is not 3",
                "{\"version\":3,\"sections\":[]}",
                "is an index of source maps",
                start + "\"AAAA",
                "a string does not end",
                start + "\"AAAA,AA\"}",
                "segment 2 is incomplete",
                start + "\"ACAA\"}",
                "out of range",
                start + "\"ggggggggggA\"}",
                "segment 1 is malformed",
                start + "\"AAAA;AAAA\"}",
                "not for WebAssembly",
                start + "\"ggBAAA\"}",
                "beyond the end of");
        for (Map.Entry<String, String> fault : faults.entrySet()) {
            Workspace.sinter(opt, writesMap, "--input-source-map=" + here.write("in.map", fault.getKey()))
                    .refused("in.map", fault.getValue());
        }
        Workspace.sinter(opt, "--input-source-map=" + here.file("missing")).refused("missing");
        Workspace.sinter(opt, "--output-source-map=" + here.file("app.wasm")).refused("both be written");
        Workspace.sinter("link", module, "--emit=program", writesMap).refused("a saved program has no addresses");
        assertThat(here.file("app.wasm")).doesNotExist();
        assertThat(map).doesNotExist();

        assertThat(Workspace.sinter(opt, writesMap).succeeded().errors()).contains("is empty");
    }
}
