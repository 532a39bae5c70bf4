package dev.sinter.cli.fuzz;

import dev.sinter.cli.Workspace;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.select.SelectionRules;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Checks a file of any kind of rules, and loads the matcher of its rewrites, which has the JVM verify that. */
final class RulesTarget implements Target {
    private static final Pattern SELECTS = Pattern.compile("\\((emit|condition|address) ");

    /** The standard files' first paragraphs. All of a file would take too long to check. */
    private static final int SEED_LENGTH = 700;

    /** The forms that those lack. */
    private static final String OTHER_FORMS = """
            (version 1)
            (analysis parity forward (low (means (eq (and x a) a)) (top 0) (exactly x)
              (meet (and a b)) (both (or a b)) (widen (and a b))))
            (define (twice n) (let ((m (add n n))) m))
            (transfer t Int (div_s x y) if (or (eqz (low x)) (not (eqz (low y)))) => (low (twice (umin y))))
            (assume a i32 (lt_u x y) => (low 0))
            (demand d i64 (store8 p x) => (x 0xff))
            (relax r i32 (and x #m) if (covers? #m demanded) => x)
            (rule lane f32x4 (replace_lane #i v (extract_lane #i v)) => v)
            """;

    @Override
    public List<byte[]> seeds(Workspace here) throws IOException {
        List<byte[]> seeds = new ArrayList<>(List.of(OTHER_FORMS.getBytes(StandardCharsets.UTF_8)));
        for (String module : List.of("opt", "x64")) {
            for (Source file : RuleCompiler.ruleFiles(Workspace.ROOT.resolve(module + "/src/main/rules"))) {
                String text = text(file.bytes()).replaceAll(";.*\n", "").replaceAll(" +", " ");
                int end = text.indexOf("\n(", SEED_LENGTH);
                seeds.add((end < 0 ? text : text.substring(0, end)).getBytes(StandardCharsets.UTF_8));
            }
        }
        return seeds;
    }

    @Override
    public void consume(byte[] input) {
        List<Source> files = List.of(new Source("input", input));
        if (SELECTS.matcher(text(input)).find()) {
            SelectionRules.read(files);
            return;
        }
        RuleSet set = RuleSet.read(files);
        set.obligations();
        List<Rule> rules = set.rules();
        if (!rules.isEmpty()) {
            RuleCompiler.load(rules);
        }
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
