package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.link.options.LinkArguments;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** wasm-ld's flags that shape no program: the manual's list of them all, build ids, reproducers and {@code -r}. */
class LinkFlagsTest {
    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    private static List<String> listedAs(String status) throws IOException {
        return Files.readAllLines(Workspace.ROOT.resolve("docs/linking.md")).stream()
                .filter(row -> row.startsWith("| " + status + " |"))
                .flatMap(row ->
                        Pattern.compile("(?<=`)-[\\w-]+(?=`)").matcher(row).results())
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void theManualListsEachFlagOfWasmLdOnce() throws IOException {
        String help = here.run(Toolchain.wasmLd("22"), "--help").succeeded().text();
        List<String> flags = Pattern.compile("(?m)(?<=^  )-[\\w-]+")
                .matcher(help)
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(flags).contains("--gc-sections", "-z");
        assertThat(Workspace.words(listedAs("Supported"), listedAs("Without effect"), listedAs("Refused")))
                .doesNotHaveDuplicates()
                .containsAll(flags);
    }

    /** A flag that takes a value takes the first file as that. */
    @Test
    void theParserDoesAsTheManualSays() throws IOException {
        for (String flag : listedAs("Supported")) {
            assertThat(LinkArguments.help()).containsPattern("(?m)^  (\\S+, )*" + flag + "(?![a-z-])");
        }
        for (String flag : listedAs("Without effect")) {
            assertThat(LinkArguments.parse(flag, "a.o", "b.o").withFiles(List.of()))
                    .as(flag)
                    .isEqualTo(LinkArguments.parse("b.o").withFiles(List.of()));
        }
        for (String flag : listedAs("Refused")) {
            assertThatThrownBy(() -> LinkArguments.parse(flag, "a.o", "b.o"))
                    .hasMessageContaining(flag + " is not supported");
        }
    }

    @Test
    void aBuildIdFollowsItsStyle() throws Exception {
        Path one = here.compile("one.c", "void _start(void) {}");
        Path other = here.compile("other.c", "void _start(void) { __builtin_trap(); }");
        assertThat(buildId(one, "--build-id=0xC0ffee")).isEqualTo("03c0ffee");
        assertThat(buildId(one, "--build-id"))
                .matches("10\\w{32}")
                .isEqualTo(buildId(one, "--build-id=fast"))
                .isNotEqualTo(buildId(other, "--build-id"));
        assertThat(buildId(one, "--build-id=uuid")).matches("10\\w{32}").isNotEqualTo(buildId(one, "--build-id=uuid"));
        byte[] plain =
                Workspace.sinter("link", one, "-s", "-o", "-").succeeded().output();
        assertThat(buildId(one, "--build-id=sha1"))
                .isEqualTo("14"
                        + HexFormat.of()
                                .formatHex(MessageDigest.getInstance("SHA-1").digest(plain)));
    }

    private static String buildId(Path object, String flag) {
        byte[] module = Workspace.sinter("link", object, flag, "-s", "-o", "-")
                .succeeded()
                .output();
        return HexFormat.of()
                .formatHex(Sections.split(Source.generated(module))
                        .findCustom("build_id")
                        .payload()
                        .toArray());
    }

    @Test
    void aReproducerRepeatsTheLinkWithoutTheOriginals() throws IOException {
        Workspace inputs =
                new Workspace(Files.createDirectory(here.file("my \"déjà\" " + "long ".repeat(25) + "folder")));
        Path main = inputs.compile(
                "main.c", "int host(void), member(void);\nint _start(void) { return host() + member(); }");
        inputs.compile("member.c", "int member(void) { return 2; }");
        inputs.run(Toolchain.llvm("llvm-ar"), "rcsT", "libthin.a", "member.o").succeeded();
        Path allowed = inputs.write("allowed.txt", "host");
        Workspace.sinter(
                        "link",
                        main,
                        "-L",
                        inputs.folder(),
                        "-lthin",
                        "--allow-undefined-file=" + allowed,
                        "-zstack-size=4096",
                        "--import-memory",
                        "-O2",
                        "--reproduce=" + here.file("bug.tar"),
                        "-o",
                        here.file("app.wasm"))
                .succeeded();
        here.run("rm", "-r", inputs.folder()).succeeded();
        here.run("tar", "-xf", "bug.tar").succeeded();
        Workspace unpacked = new Workspace(here.file("bug"));
        unpacked.run(Toolchain.wasmLd("22"), "@response.txt").succeeded();
        unpacked.run(Workspace.ROOT.resolve("bin/sinter-ld"), "@response.txt").succeeded();
        assertThat(unpacked.file("app.wasm")).hasSameBinaryContentAs(here.file("app.wasm"));
    }

    @Test
    void aLinkThatFailsStillLeavesItsReproducer() throws IOException {
        Workspace.sinter("link", here.write("damaged.o", "text"), "-labsent", "--reproduce=" + here.file("bug.tar"))
                .refused("damaged.o");
        assertThat(here.run("tar", "-tf", "bug.tar").succeeded().text())
                .contains("bug/response.txt", "bug/version.txt", "/damaged.o");
    }

    @Test
    void oneObjectKeepsTheDwarfOfAll() throws IOException {
        PlantedTraps planted = new PlantedTraps(here);
        Path both = here.file("both.o");
        Workspace.sinter(
                        "link",
                        "-r",
                        planted.compile("traps.c", "-gdwarf-4"),
                        planted.compile("other.c", "-gdwarf-5"),
                        "-o",
                        both)
                .succeeded();
        here.run(Tools.peer("wasm-validate"), both).succeeded();
        // The verifier objects to the strings that wasm-ld merges above -O0.
        here.run(Toolchain.wasmLd("22"), "-O0", "--no-entry", both, "-o", "app.wasm")
                .succeeded();
        assertThat(planted.stacks(here.file("app.wasm"))).isEqualTo(PlantedTraps.STACKS);
        Workspace.sinter("link", "-r", planted.compile("other.c", "-flto"), "-o", both)
                .refused("bitcode", "-r");
    }
}
