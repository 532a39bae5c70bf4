package dev.sinter.rules.compile;

import dev.sinter.rules.Matcher;
import dev.sinter.rules.SelectionMatcher;
import dev.sinter.rules.Transfers;
import dev.sinter.rules.typed.Relaxation;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Target;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Compiles rules to a {@link Matcher}: as a class file during the build, or into the running JVM. */
public final class RuleCompiler {
    private RuleCompiler() {}

    /**
     * The build's entry point. It takes a folder of rule files, the root of the class files, and the names of four
     * classes: the matcher of the rules, that of the relaxations, the {@link Transfers}, and the spellings' matcher.
     */
    public static void main(String[] arguments) throws IOException {
        RuleSet set = RuleSet.read(ruleFiles(Path.of(arguments[0])));
        Path root = Path.of(arguments[1]);
        List<Rule> relaxations =
                set.relaxations().stream().map(Relaxation::rule).toList();
        write(root, arguments[2], compile(set.rules(), arguments[2]));
        write(root, arguments[3], compile(relaxations, arguments[3]));
        write(root, arguments[4], TransfersWriter.write(arguments[4], set));
        write(root, arguments[5], compile(set.spellings(), arguments[5]));
    }

    /** Writes the class file of a public {@link SelectionMatcher} with a public constructor that takes nothing. */
    public static void writeSelector(List<SelectionRule> rules, Target target, Path root, String className)
            throws IOException {
        Map<String, Decision> trees = new LinkedHashMap<>();
        for (SelectionRule.Kind kind : SelectionRule.Kind.values()) {
            List<SelectionRule> ofKind =
                    rules.stream().filter(rule -> rule.kind() == kind).toList();
            trees.put(kind.name().toLowerCase(Locale.ROOT), DecisionTree.inOrder(ofKind, target));
        }
        write(root, className, MatcherWriter.writeSelector(className, trees));
    }

    private static void write(Path root, String className, byte[] bytes) throws IOException {
        Path output = root.resolve(className.replace('.', '/') + ".class");
        Files.createDirectories(output.getParent());
        Files.write(output, bytes);
    }

    /** The files in a folder whose names end in {@code .rules}, in the order of those names. */
    public static List<Source> ruleFiles(Path folder) throws IOException {
        List<Source> sources = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path file : entries.sorted().toList()) {
                if (file.toString().endsWith(".rules")) {
                    sources.add(new Source(file.toString(), Files.readAllBytes(file)));
                }
            }
        }
        return sources;
    }

    /** The class file of a public matcher with a public constructor that takes nothing. */
    public static byte[] compile(List<Rule> rules, String className) {
        return MatcherWriter.write(className, DecisionTree.of(rules));
    }

    public static Matcher load(List<Rule> rules) {
        byte[] bytes = compile(rules, RuleCompiler.class.getPackageName() + ".LoadedRules");
        try {
            return MethodHandles.lookup()
                    .defineHiddenClass(bytes, true)
                    .lookupClass()
                    .asSubclass(Matcher.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the compiled matcher cannot be loaded", e);
        }
    }
}
