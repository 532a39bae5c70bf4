package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The modules form layers. The compiler holds code to its descriptor; this holds the descriptors to the design. */
class LayeringTest {
    /** The optimiser knows no encoding of code, and the linker no optimiser: only later modules join them. */
    private static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry("wasm", Set.of()),
            Map.entry("ir", Set.of("wasm")),
            Map.entry("rules", Set.of("wasm", "ir")),
            Map.entry("prover", Set.of("wasm", "ir", "rules")),
            Map.entry("opt", Set.of("wasm", "ir", "rules")),
            Map.entry("codec", Set.of("wasm", "ir")),
            Map.entry("bitcode", Set.of("wasm", "ir", "codec")),
            Map.entry("link", Set.of("wasm", "ir", "bitcode")),
            Map.entry("x64", Set.of("wasm", "ir", "rules", "opt", "codec")),
            Map.entry("elf", Set.of("wasm", "ir", "x64")),
            Map.entry("trace", Set.of("wasm", "x64")),
            Map.entry("api", Set.of("wasm", "ir", "opt", "codec", "link", "x64", "elf")),
            Map.entry("runtime", Set.of("wasm", "ir", "opt", "link", "x64", "api")),
            Map.entry(
                    "cli",
                    Set.of(
                            "wasm", "ir", "rules", "prover", "opt", "codec", "link", "x64", "elf", "trace", "api",
                            "runtime")));

    private static final Map<String, List<String>> PUBLIC =
            Map.of("api", List.of("api", "machine", "plugin"), "runtime", List.of("runtime"));

    static List<String> modules() throws IOException {
        return find("<module>((?!plugins)\\w+)</module>", Workspace.ROOT.resolve("pom.xml"));
    }

    @ParameterizedTest
    @MethodSource("modules")
    void requiresOnlyWhatItMayUse(String module) throws IOException {
        assertThat(MAY_USE).containsKey(module);
        assertThat(modules().subList(0, modules().indexOf(module))).containsAll(MAY_USE.get(module));
        assertThat(find("requires [a-z ]*dev\\.sinter\\.(\\w+)", descriptor(module)))
                .isSubsetOf(MAY_USE.get(module));
    }

    @ParameterizedTest
    @MethodSource("modules")
    void hasNoPublicPackageButTheApis(String module) throws IOException {
        assertThat(find("exports dev\\.sinter\\.([\\w.]+);", descriptor(module)))
                .isEqualTo(PUBLIC.getOrDefault(module, List.of()));
    }

    /** No export names them, so they see only the public packages. */
    @ParameterizedTest
    @ValueSource(strings = {"c-formats", "cpp-constructors", "memory-safety"})
    void aPluginHasOnlyThePublicApi(String plugin) throws IOException {
        assertThat(find("requires [a-z ]*dev\\.sinter\\.(\\w+)", descriptor("plugins/" + plugin)))
                .containsExactly("api");
        String name = find("module ([\\w.]+)", descriptor("plugins/" + plugin)).getFirst();
        for (String module : modules()) {
            assertThat(descriptor(module)).content().doesNotContain(name);
        }
    }

    private static Path descriptor(String module) {
        return Workspace.ROOT.resolve(module).resolve("src/main/java/module-info.java");
    }

    private static List<String> find(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
