package dev.sinter.x64.expand;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Printer;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.opt.Level;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.bounds.BoundsChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file under {@code src/test/resources/bounds} and {@code expand}, as docs/ssa.md describes. */
class LoweringFileTest {
    private static final Path ROOT = Path.of("src", "test", "resources");
    private static final String EXPECT = "; expect:\n";

    static Stream<Path> files() throws IOException {
        try (Stream<Path> bounds = Files.list(ROOT.resolve("bounds"));
                Stream<Path> expand = Files.list(ROOT.resolve("expand"))) {
            return Stream.concat(bounds, expand).sorted().toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void givesTheExpectedText(Path file) throws IOException {
        String text = Files.readString(file);
        String input = text.contains(EXPECT) ? text.substring(0, text.indexOf(EXPECT)) : text;
        String printed = lower(input, file.startsWith(ROOT.resolve("expand")));
        String whole = input.stripTrailing() + "\n\n" + EXPECT + printed.replaceAll("(?m)^", "; ");
        if (System.getProperty("sinter.refresh") != null) {
            Files.writeString(file, whole);
        } else {
            assertThat(whole).as("-Dsinter.refresh accepts the new text").isEqualTo(text);
        }
    }

    private static String lower(String text, boolean expands) {
        ParsedProgram parsed = Programs.parse(text);
        Program program = parsed.program();
        Bounds bounds = expands && !text.contains("; explicit\n") ? Bounds.GUARD : Bounds.EXPLICIT;
        Settings settings = Programs.settings(Level.O2, bounds, text.contains("; interruptible\n"));
        ModulePlan plan = new ModulePlan(program, settings);
        Printer printer = new Printer(program);
        StringBuilder printed = new StringBuilder();
        parsed.bodies().forEach((index, body) -> {
            new BoundsChecks(program, settings).insert(body);
            Verifier.verify(body, program);
            String checked = printer.function(index, body);
            new Expander(plan).expand(body);
            Verifier.verifyExpanded(body);
            printed.append(expands ? printer.expanded(index, body, plan::name) : checked);
        });
        for (int symbol = 0; symbol < plan.symbolCount(); symbol++) {
            if (plan.isSynthetic(symbol)) {
                Body body = new Expander(plan).synthesise(symbol);
                Verifier.verifyExpanded(body);
                boolean isShown = text.contains("; show: " + plan.name(symbol) + "\n");
                printed.append(isShown ? printer.expanded(symbol, body, plan::name) : "");
            }
        }
        return printed.toString();
    }
}
