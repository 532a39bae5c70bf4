package dev.sinter.cli.ssa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Callee;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.interpret.Thrown;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.text.Literals;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Printer;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Pipeline;
import dev.sinter.opt.Target;
import dev.sinter.wasm.type.FunctionType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each file under {@code src/test/resources/ssa}, as docs/ssa.md describes. */
class FileTest {
    private static final Path ROOT = Path.of("src", "test", "resources", "ssa");
    private static final String EXPECT = "; expect:\n";
    private static final Pattern RUN = Pattern.compile("@(\\S+)\\((.*)\\) *(.*)");
    private static final long FUEL = 1_000_000;

    @TestFactory
    List<DynamicTest> files() throws IOException {
        try (Stream<Path> paths = Files.walk(ROOT)) {
            List<Path> files = paths.filter(path -> path.toString().endsWith(".ssa"))
                    .sorted()
                    .toList();
            assertThat(files).isNotEmpty();
            return files.stream()
                    .map(file ->
                            DynamicTest.dynamicTest(ROOT.relativize(file).toString(), file.toUri(), () -> check(file)))
                    .toList();
        }
    }

    private static void check(Path file) throws IOException {
        String text = Files.readString(file).replace("\r\n", "\n");
        Level level = directives(text, "level").stream()
                .map(Level::valueOf)
                .findFirst()
                .orElse(Level.O2);
        if (directives(text, "exports").isEmpty()) {
            checkEachFunction(file, text, level);
        } else {
            checkWholeProgram(file, text, level);
        }
    }

    private static void checkWholeProgram(Path file, String text, Level level) throws IOException {
        List<String> exports = words(text, "exports");
        List<String> runs = directives(text, "run");
        run(Route.DIRECT.apply(file.toString(), text), runs, file + " as written");
        run(
                new WholeProgram(level, Optimizer.passNames(), exports).apply(file.toString(), text),
                runs,
                file + " after all passes");
        WholeProgram passes = new WholeProgram(level, words(text, "passes"), exports);
        ParsedProgram result = passes.apply(file.toString(), text);
        for (int i = 0; i < result.bodies().size(); i++) {
            run(passes.apply(file.toString(), text, i), runs, file + " with a function that keeps its input");
        }
        run(result, runs, file + " after its passes");
        compare(file, text, result);
    }

    private static void checkEachFunction(Path file, String text, Level level) throws IOException {
        List<Pipeline.Step> steps =
                words(text, "passes").stream().map(FileTest::step).toList();
        assertThat(steps.isEmpty() && directives(text, "run").isEmpty())
                .as("%s checks nothing", file)
                .isFalse();
        Target target =
                Target.valueOf(directives(text, "target").stream().findFirst().orElse("WASM"));
        Route passes = new Route(level, target, steps, false);
        Route onward = target == Target.WASM ? new Route(level, target, steps, true) : Route.toProcessor(level);
        for (Route route : List.of(Route.DIRECT, Route.of(Level.O0), passes, onward, Route.of(level))) {
            run(route.apply(file.toString(), text), directives(text, "run"), file + " after " + route);
        }
        if (!steps.isEmpty()) {
            compare(file, text, passes.apply(file.toString(), text));
        }
    }

    private static List<String> directives(String text, String name) {
        String prefix = "; " + name + ":";
        return text.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).strip())
                .toList();
    }

    private static List<String> words(String text, String name) {
        return directives(text, name).stream()
                .flatMap(line -> Stream.of(line.split("[ ,]+")))
                .toList();
    }

    private static Pipeline.Step step(String name) {
        List<String> names = Route.ALL_STEPS.stream().map(Pipeline.Step::name).toList();
        assertThat(names).contains(name);
        return Route.ALL_STEPS.get(names.indexOf(name));
    }

    /** The calls share one instance, so a later one can look at what an earlier one left behind. */
    private static void run(ParsedProgram parsed, List<String> runs, String description) {
        if (runs.isEmpty()) {
            return;
        }
        Interpreter interpreter = new Interpreter(FUEL);
        Instance instance = SymbolLayout.instantiate(interpreter, parsed);
        List<String> names =
                parsed.program().functions().stream().map(Function::name).toList();
        for (String line : runs) {
            Matcher run = RUN.matcher(line);
            assertThat(run.matches() && names.contains(run.group(1)))
                    .as("%s: '%s' calls a function", description, line)
                    .isTrue();
            Callee callee = instance.function(names.indexOf(run.group(1)));
            assertThat(outcome(interpreter, callee, run.group(2)))
                    .as("%s: %s", description, line)
                    .isEqualTo(run.group(3));
        }
    }

    private static String outcome(Interpreter interpreter, Callee callee, String argumentList) {
        FunctionType type = callee.signature();
        List<String> literals = argumentList.isEmpty() ? List.of() : List.of(argumentList.split(", *"));
        List<Vector> arguments = IntStream.range(0, literals.size())
                .mapToObj(i -> Vector.scalar(Literals.parse(type.parameters()[i], literals.get(i))))
                .toList();
        try {
            List<Vector> results = interpreter.call(callee, arguments);
            return IntStream.range(0, results.size())
                    .mapToObj(i ->
                            Literals.print(type.results()[i], results.get(i).low()))
                    .collect(Collectors.joining(", ", results.isEmpty() ? "" : "== ", ""));
        } catch (Trap trap) {
            return "traps " + trap.kind().text();
        } catch (Thrown _) {
            return "throws";
        }
    }

    private static void compare(Path file, String text, ParsedProgram result) throws IOException {
        Printer printer = new Printer(result.program());
        String printed = result.bodies().entrySet().stream()
                .flatMap(function ->
                        printer.function(function.getKey(), function.getValue()).lines())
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
}
