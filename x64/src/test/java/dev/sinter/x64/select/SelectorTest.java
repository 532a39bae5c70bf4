package dev.sinter.x64.select;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.opt.Level;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.expand.Expander;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.expand.Programs;
import dev.sinter.x64.machine.MachinePrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Selects the functions of each file under {@code src/test/resources/select}, as docs/rules.md describes. */
class SelectorTest {
    private static final Path ROOT = Path.of("src", "test", "resources", "select");
    private static final String EXPECT = "; expect:\n";

    @TestFactory
    List<DynamicTest> files() throws IOException {
        try (Stream<Path> paths = Files.list(ROOT)) {
            List<Path> files = paths.sorted().toList();
            assertThat(files).isNotEmpty();
            return files.stream()
                    .map(file ->
                            DynamicTest.dynamicTest(file.getFileName().toString(), file.toUri(), () -> check(file)))
                    .toList();
        }
    }

    private static void check(Path file) throws IOException {
        String text = Files.readString(file).replace("\r\n", "\n");
        String printed = select(file.toString(), text)
                .lines()
                .map(line -> "; " + line + "\n")
                .collect(Collectors.joining("", EXPECT, ""));
        int start = text.contains(EXPECT) ? text.indexOf(EXPECT) : text.length();
        if (System.getProperty("sinter.refresh") != null) {
            Files.writeString(file, text.substring(0, start).stripTrailing() + "\n\n" + printed);
        } else {
            assertThat(printed)
                    .as("%s (-Dsinter.refresh accepts the new text)", file)
                    .isEqualTo(text.substring(start));
        }
    }

    private static String select(String name, String text) {
        ParsedProgram parsed = Parser.parse(name, text);
        Level level = text.contains("; level: O1\n") ? Level.O1 : Level.O2;
        if (text.contains("; passes: expand\n")) {
            Settings settings = Programs.settings(level, Bounds.GUARD, false);
            parsed.bodies().values().forEach(new Expander(new ModulePlan(parsed.program(), settings))::expand);
        }
        StringBuilder printed = new StringBuilder();
        parsed.bodies()
                .forEach((function, body) -> printed.append('@')
                        .append(parsed.program().functions().get(function).name())
                        .append('\n')
                        .append(MachinePrinter.print(new Selector(level).select(body))));
        return printed.toString();
    }

    @Test
    void aLongChainOfConditionsTakesLinearCodeAndNoDeepStack() {
        int links = 20_000;
        StringBuilder text = new StringBuilder("func @chain(%0: i32) -> i32 {\n");
        for (int link = 0; link < links; link++) {
            text.append("%")
                    .append(link + 1)
                    .append(" = i32.eqz %")
                    .append(link)
                    .append('\n');
        }
        text.append("return %").append(links).append("\n}\n");
        assertThat(select("chain.ssa", text.toString()).lines().count()).isBetween(3L, (long) links);
    }
}
