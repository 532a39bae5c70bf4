package dev.sinter.rules;

import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Rules for tests. */
final class RuleTexts {
    private RuleTexts() {}

    /** The rules in a file that has this text from its second line on. */
    static List<Rule> rules(String text) {
        return file("(version 1)\n" + text);
    }

    static List<Rule> file(String text) {
        return RuleSet.read(List.of(new Source("my.rules", text.getBytes(StandardCharsets.UTF_8))))
                .rules();
    }

    static List<Rule> standard() {
        try {
            return RuleSet.read(
                            RuleCompiler.ruleFiles(Path.of(System.getProperty("sinter.root"), "opt/src/main/rules")))
                    .rules();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
