package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.LinkerCase.Member;
import dev.sinter.cli.LinkerCase.Stanza;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the files in {@code src/test/resources/modules}, which have the form of linker tests. Each module must behave as
 * its file says under V8, before {@code sinter opt} and after it.
 */
class FinishedModulesTest {
    @TestFactory
    List<DynamicTest> modules(@TempDir Path scratch) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Workspace.ROOT.resolve("cli/src/test/resources/modules"))) {
            for (Path file : files.sorted().toList()) {
                LinkerCase test = LinkerCase.read(file);
                Workspace here = new Workspace(scratch.resolve(file.getFileName()));
                for (Member member : test.members()) {
                    here.write(member.name(), member.content());
                }
                for (Stanza stanza : test.stanzas()) {
                    String name = file.getFileName() + ": " + stanza.one("opt", "");
                    tests.add(DynamicTest.dynamicTest(name, () -> check(stanza, here, name)));
                }
            }
        }
        return tests;
    }

    private static void check(Stanza stanza, Workspace here, String name) throws IOException {
        Path input = here.file("in.wasm");
        Path output = here.file("out.wasm");
        here.run(
                        Tools.peer("wat2wasm"),
                        "--enable-exceptions",
                        "--enable-multi-memory",
                        "--enable-tail-call",
                        "--enable-function-references",
                        "--debug-names",
                        stanza.one("opt", ""),
                        "-o",
                        input)
                .succeeded();
        List<String> before = stanza.checkBehaviour(input, name);
        List<?> command = List.of("opt", input, "-o", output);
        Workspace.sinter(command, "-Oz", "--verify-ir").succeeded();
        assertThat(stanza.checkBehaviour(output, name + " at -Oz")).isEqualTo(before);
        stanza.checkPasses(here, command, output, name);
    }
}
