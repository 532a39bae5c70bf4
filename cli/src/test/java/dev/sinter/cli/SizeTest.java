package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sinter size}. V8 reads the JSON, wabt gives the sizes of bodies, and Chromium draws the page. */
class SizeTest {
    private static final String HOSTILE = "</script><img src=x onerror=document.title=1><!--\"\\\u001b[2J\né";

    private static final String MODULE = """
            (module
              (memory 1)
              (table funcref (elem $pointed_at))
              (data $text (i32.const 8) "twelve bytes")
              (func $left (export "left") (call $own) (call $shared))
              (func (export "right") (call $shared) (call_indirect (i32.const 0)))
              (func $own (call $below_own) (call $own))
              (func $below_own (drop (i64.const 0x123456789abcdef)))
              (func $shared (nop) (nop))
              (func $pointed_at (nop))
              (func $dead (call $below_own) (call $below_dead))
              (func $below_dead (call $dead))
              (func (export "HOSTILE") (drop (v128.const i64x2 0 0))))
            """;

    private static final String DEFINITIONS = """
            const sizes = require(process.argv[1]);
            const item = (name) => sizes.items.find((item) => item.name === name);
            const file = (name) => sizes.files.find((file) => file.name.endsWith(name));
            const sum = (list) => list.reduce((sum, {bytes}) => sum + bytes, 0);
            """;

    private Workspace here;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    private Path module() throws IOException {
        String escaped = HexFormat.of().withPrefix("\\").formatHex(HOSTILE.getBytes(StandardCharsets.UTF_8));
        return here.assemble("m.wasm", MODULE.replace("HOSTILE", escaped));
    }

    private List<Object> linkLine() throws IOException {
        Path main = here.compile("main.c", """
                int look_up(int), (*volatile hook)(int) = look_up;
                char zeros[5000];
                __attribute__((export_name("get"))) int get(int i) { zeros[i]++; return hook(i); }
                __attribute__((export_name("text"))) const char *text(int i) { return i ? "a long tail" : "tail"; }
                """, "-matomics", "-mbulk-memory");
        here.compile(
                "table.c", """
                const char table[300] = {[0 ... 299] = 7, [1] = 9};
                int look_up(int i) { return table[i]; }
                """,
                "-matomics", "-mbulk-memory");
        here.run(Toolchain.llvm("llvm-ar"), "rcs", "libtable.a", "table.o").succeeded();
        return List.of("--no-entry", main, here.file("libtable.a"), "-o", here.file("linked.wasm"));
    }

    /** The values of some expressions over the JSON that these arguments give. */
    private List<String> evaluate(List<?> arguments, String... expressions) throws IOException {
        Path json = here.write(
                "sizes.json",
                Workspace.sinter("size", "--json", "-", arguments).succeeded().output());
        String script = DEFINITIONS + "[" + String.join(",", expressions) + "].join('\\n')";
        return here.run(Tools.peer("node"), "-p", script, json)
                .succeeded()
                .text()
                .lines()
                .toList();
    }

    @Test
    void functionsCostTheirBodiesAndAllAddsUpToTheFile() throws IOException {
        Path module = module();
        String bodies = Pattern.compile("func\\[\\d+] size=(\\d+)")
                .matcher(here.run(Tools.peer("wasm-objdump"), "-x", module)
                        .succeeded()
                        .text())
                .results()
                .map(size -> Integer.toString(Integer.parseInt(size.group(1)) + 1))
                .collect(Collectors.joining(","));
        assertThat(evaluate(
                        List.of(module),
                        "sizes.items.filter((item) => item.kind === 'function').map((item) => item.bytes).join()",
                        "sum(sizes.items) + sum(sizes.remainder)",
                        "item('text').bytes",
                        "sizes.version"))
                .containsExactly(bodies, Long.toString(Files.size(module)), "12", "1");
    }

    @Test
    void anItemRetainsWhatOnlyItLeadsTo() throws IOException {
        assertThat(evaluate(
                        List.of(module()),
                        "item('left').retained === sum(['left', 'own', 'below_own'].map(item))",
                        "item('right').retained === sum(['right', 'pointed_at'].map(item))",
                        "item('dead').retained === sum(['dead', 'below_dead'].map(item))",
                        "item('shared').dominator === null",
                        "item('dead').root"))
                .containsExactly("true", "true", "true", "true", "not reached from any root");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O1", "-Oz --strip-all", "-O2 --shared-memory --import-memory --max-memory=1048576"})
    void aLinkShowsDataAndInputFiles(String flags) throws IOException {
        List<Object> line = new ArrayList<>(linkLine());
        line.addAll(LinkerCase.words(flags));
        line.addAll(0, List.of("--link", "--trace"));
        List<String> values = evaluate(
                line,
                "sum(sizes.files) + sum(sizes.remainder)",
                "['table', 'zeros', '\"a long tail\"', '\"tail\"'].map((name) => item(name).bytes >= 11).join()",
                "item('table').bytes + ' ' + item('table').file.endsWith('libtable.a(table.o)')",
                "file('main.o').retained === file('main.o').bytes + file('(table.o)').bytes",
                "sizes.remainder.every(({bytes}) => bytes > 0)");
        assertThat(here.file("linked.wasm")).doesNotExist();
        Workspace.sinter("link", line.subList(1, line.size())).succeeded();
        assertThat(values)
                .containsExactly(
                        Long.toString(Files.size(here.file("linked.wasm"))),
                        "true,false,true,false",
                        "300 true",
                        "true",
                        "true");
    }

    @Test
    void whyGivesTheChainToARoot() throws IOException {
        assertThat(Workspace.sinter("size", "--why", "table", "--link", linkLine())
                        .succeeded()
                        .text())
                .containsSubsequence(
                        "300  data table in libtable.a(table.o)\n",
                        "kept by look_up in libtable.a(table.o)\n",
                        "kept by data hook in main.o\n",
                        "kept by get in main.o\n",
                        "which is exported as \"get\"\n");
    }

    @Test
    void eachTableAddsUpAndKeepsNamesOnTheirLines() throws IOException {
        Path module = module();
        String text = Workspace.sinter("size", "--top=3", module).succeeded().text();
        assertThat(text).contains("\\u{1b}[2J\\né", "9 more").doesNotContain("\u001b");
        for (String table : text.split("\n\n", -1)) {
            assertThat(table.lines()
                            .skip(1)
                            .filter(line -> !line.endsWith(" total"))
                            .mapToLong(
                                    line -> Long.parseLong(line.substring(0, 11).strip()))
                            .sum())
                    .isEqualTo(Files.size(module));
        }
    }

    @Test
    void mistakesAreRefused() throws IOException {
        Path module = module();
        Workspace.sinter("size").refused("nothing to measure");
        Workspace.sinter("size", module, "--link", "a.o").refused("--link takes the place of a module");
        Workspace.sinter("size", "--json", module, module).refused("would write over");
        Workspace.sinter("size", "--top=-1", module).refused("--top");
        Workspace.sinter("size", "--why", "below", module)
                .refused("no function or data called below", "below_own, below_dead");
        Workspace.sinter("size", here.write("text.wasm", "(module)")).refused("text.wasm");
    }

    @Test
    void thePageZoomsSearchesAndKeepsNamesAsText() throws IOException {
        String page =
                Workspace.sinter("size", "--html", "-", module()).succeeded().text();
        assertThat(Toolchain.browse(here, page, Workspace.RESOURCES.resolve("treemap-user.js")))
                .containsExactly(
                        "m.wasm",
                        "0 images",
                        HOSTILE,
                        "m.wasm > functions",
                        "below_own; kept by own; kept by left; which is exported as \"left\"",
                        "m.wasm",
                        "2 found: below_own, own",
                        "m.wasm > left > own");
    }
}
