package dev.sinter.x64.select;

import dev.sinter.rules.SelectionMatcher;
import dev.sinter.rules.compile.RuleBundle;
import dev.sinter.rules.compile.RuleCompiler;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The rules that select x86-64 instructions: compiled for the selector, and as data for the prover. */
public final class SelectionRules {
    private static final String MATCHER = "dev.sinter.x64.select.CompiledSelectionRules";
    private static final String TEXT = "selection-rules.zip";

    private SelectionRules() {}

    /**
     * The build's entry point. It takes the folder of rule files and the root of the class files. The rules name this
     * module's instructions, so it runs after javac, and the matcher is found by its name.
     */
    public static void main(String[] arguments) throws IOException {
        List<SelectionRule> rules = read(RuleCompiler.ruleFiles(Path.of(arguments[0])));
        RuleCompiler.writeSelector(rules, new InstructionSet(), Path.of(arguments[1]), MATCHER);
    }

    /** The text of the rules that this build has compiled. */
    public static List<Source> files() {
        return RuleBundle.read(SelectionRules.class.getResourceAsStream(TEXT));
    }

    /** The rules that this build has compiled, in the order in which they are tried. */
    public static List<SelectionRule> read() {
        return read(files());
    }

    /**
     * The rules in some files.
     *
     * @throws InputException if a file is malformed or ill-typed
     */
    public static List<SelectionRule> read(List<Source> files) {
        return SelectionRule.readAll(files, new InstructionSet());
    }

    static SelectionMatcher load() {
        try {
            return Class.forName(MATCHER)
                    .asSubclass(SelectionMatcher.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the build has not compiled the selection rules", e);
        }
    }
}
