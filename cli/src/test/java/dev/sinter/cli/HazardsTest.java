package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Kinds of fault that optimisers are known for. docs/testing.md lists them. */
class HazardsTest {
    private static final String LEVELS = "dev.sinter.cli.Campaign#LEVELS";
    /** For the large modules: streaming, and the levels that go furthest for speed and for size. */
    private static final List<String> SOME_LEVELS = Campaign.TAKES_ALL ? Campaign.LEVELS : List.of("-O1", "-O3", "-Oz");

    private static final String SHOWS = ";; shows: ";
    private static final String HOST = """
            (import "host" "log32" (func $i32 (param i32)))
            (import "host" "log64" (func $i64 (param i64)))
            """;

    private static final Map<String, String> EDGES = Map.of(
            "i", "0 1 -1 2 -2 3 7 31 32 33 63 64 255 0x7fffffff -0x80000000 0xffffffff MOST LEAST",
            "f", "0 -0 1 -1 2 0.5 3 0x1p-149 0x1p127 inf -inf nan -nan nan:0x1");
    private static final Map<String, String> OPERATIONS = Map.of(
            "i", "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr eq lt_s lt_u ge_s ge_u",
            "f", "add sub mul div min max eq ne lt ge");

    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    static List<Path> files() throws IOException {
        return Workspace.resources("hazards");
    }

    /** The lines that a file says its run shows are proof that it meets its hazard. */
    @ParameterizedTest
    @MethodSource("files")
    void modulesKeepTheirBehaviour(Path file) throws Exception {
        String text = Files.readString(file);
        WrittenModule module = WrittenModule.assemble(file.getFileName().toString(), text, here);
        List<String> shown = text.lines()
                .filter(line -> line.startsWith(SHOWS))
                .map(line -> line.substring(SHOWS.length()))
                .toList();
        try (Engine engine = new Engine()) {
            assertThat(module.expected(engine, here.folder())).containsSubsequence(shown);
        }
        assertKeptEverywhere(module, Campaign.LEVELS, NativeBuild.LEVELS);
    }

    /** Each operation meets each edge as a constant, on either side, and each edge as a value that it cannot know. */
    @Test
    void operationsAreRightAtTheEdges() throws Exception {
        for (String type : List.of("i32", "i64", "f32", "f64")) {
            List<String> levels = Campaign.TAKES_ALL ? Campaign.LEVELS : List.of(type.endsWith("32") ? "-O3" : "-Oz");
            String kind = type.substring(0, 1);
            List<String> edges = List.of(Objects.requireNonNull(EDGES.get(kind))
                    .replace("MOST", type.equals("i64") ? "0x7fffffffffffffff" : "0x40000000")
                    .replace("LEAST", type.equals("i64") ? "-0x8000000000000000" : "-0x7fffffff")
                    .split(" "));
            StringBuilder text = new StringBuilder(HOST);
            text.append("(global $x (export \"x\") (mut %s) (%<s.const 0))".formatted(type));
            for (String operation : LinkerCase.words(Objects.requireNonNull(OPERATIONS.get(kind)))) {
                for (int i = 0; i < edges.size(); i++) {
                    text.append(edgeFunctions(type, operation, edges, i));
                }
            }
            assertKeptEverywhere(
                    WrittenModule.assemble("edges-" + type, "(module " + text + ")", here),
                    levels,
                    Campaign.TAKES_ALL ? NativeBuild.LEVELS : List.of(type.startsWith("i") ? "-O3" : "-O0"));
        }
    }

    /** The host may change an exported global whenever it is called, so the value that is read back is unknown. */
    private static String edgeFunctions(String type, String operation, List<String> edges, int index) {
        String unknown = "(global.get $x)";
        String constant = "(%s.const %s)".formatted(type, edges.get(index));
        StringBuilder text = new StringBuilder();
        for (String operands : List.of(unknown + constant, constant + unknown)) {
            // A trap ends a call, so each division has an export of its own.
            boolean traps = operation.matches("(div|rem)_.");
            List<String> steps = edges.stream()
                    .map(edge -> "(global.set $x (%s.const %s)) (call $i32 (i32.const 0)) %s"
                            .formatted(type, edge, shown(type, operation, operands)))
                    .toList();
            for (String body : traps ? steps : List.of(String.join("\n", steps))) {
                text.append("(func (export \"%s %d %d\") (local $t %s) %s)\n"
                        .formatted(operation, index, text.length(), type, body));
            }
        }
        return text.toString();
    }

    private static String shown(String type, String operation, String operands) {
        String value = "(%s.%s %s)".formatted(type, operation, operands);
        if (operation.matches("eq|ne|lt.*|ge.*")) {
            return "(call $i32 %s)".formatted(value);
        }
        if (type.startsWith("i")) {
            return "(call $%s %s)".formatted(type, value);
        }
        return """
                (call $i%1$s (i%1$s.reinterpret_f%1$s
                  (select (local.tee $t %2$s) (f%1$s.const 77) (f%1$s.eq (local.get $t) (local.get $t)))))
                """.formatted(type.substring(1), value);
    }

    @Test
    void aLongChainOfCallsNeedsNoDeepRecursion() throws Exception {
        assertKept(chain("chain", 20_000, "(return_call $NEXT (i32.add (local.get 0) (i32.const 3)))"));
    }

    @Test
    void inliningDoesNotDoubleAtEveryLevelOfCalls() throws Exception {
        assertKept(chain("tree", 60, """
                (if (result i32) (i32.and (local.get 0) (i32.const 1))
                  (then (call $NEXT (i32.shr_u (local.get 0) (i32.const 1))))
                  (else (i32.xor (call $NEXT (i32.add (local.get 0) (i32.const 5))) (i32.const 9))))
                """));
    }

    @Test
    void manyAccessesInOneFunctionAreNotComparedInPairs() throws Exception {
        String steps = repeat(20_000, i -> """
                (i32.store8 offset=%d (local.get $at) (i32.add (i32.load8_u offset=%d (local.get $at)) (local.get 0)))
                (if (i32.lt_u (local.get 0) (i32.const %<d)) (then (i32.store8 (i32.const %<d) (local.get $at))))
                """.formatted(i, i / 2));
        assertKept(WrittenModule.assemble("accesses", """
                (module (memory (export "memory") 1)
                  (func (export "run") (param i32) (local $at i32)
                    (local.set $at (i32.and (local.get 0) (i32.const 255)))
                    %s))
                """.formatted(steps), here));
    }

    @Test
    void manySimilarFunctionsAreNotComparedInPairs() throws Exception {
        int count = 20_000;
        String functions = repeat(count, i -> """
                (func $f%d (param i32) (result i32)
                  (i32.store8 offset=%<d (i32.const 0) (i32.rotl (i32.mul (local.get 0) (local.get 0)) (i32.const %d)))
                  (i32.xor (i32.load offset=7 (i32.and (local.get 0) (i32.const 255))) (i32.const %d)))
                """.formatted(i, i % 31, i % 1000));
        assertKept(WrittenModule.assemble("similar", """
                (module (memory (export "memory") 1) (table funcref (elem %s)) %s
                  (func (export "run") (param i32) (result i32)
                    (call_indirect (param i32) (result i32) (local.get 0) (local.get 0))))
                """.formatted(repeat(count, i -> " $f" + i), functions), here));
    }

    /** Inlined into one function, these would have 60,000 values live at once. V8 takes no more than 50,000 locals. */
    @Test
    void inliningStaysWithinTheEnginesLimitOnLocals() throws Exception {
        int live = 200;
        String body = repeat(live, i -> "(local $v%d i32)".formatted(i))
                + repeat(live, i -> "(local.set $v%d (i32.load8_u offset=%<d (i32.const 0)))".formatted(i))
                + "(call $NEXT (local.get 0))"
                + repeat(live, i -> "(i32.store8 offset=%d (i32.const 1) (local.get $v%<d))".formatted(i));
        assertKept(chain("locals", 300, body));
    }

    /** Each function is called once, from one caller. Together they exceed the 7,654,321 bytes that V8 takes. */
    @Test
    void inliningStaysWithinTheEnginesLimitOnBytes() throws Exception {
        int functions = 1_000;
        int stores = 330;
        String text = "(module (memory (export \"memory\") 1)"
                + repeat(
                        functions,
                        function -> "(func $f%d (param i32) %s)\n".formatted(function, repeat(stores, store -> {
                            long bits = (function * stores + store + 1) * 0x9e37_79b9_7f4a_7c15L;
                            return "(v128.store offset=%d (local.get 0) (v128.const i64x2 %d %d))"
                                    .formatted(16 * store, bits, ~bits);
                        })))
                + "(func (export \"run\") (param i32) %s))"
                        .formatted(repeat(
                                functions,
                                i -> "(call $f%d (i32.shl (i32.and (local.get 0) (i32.const %<d)) (i32.const 4)))"
                                        .formatted(i)));
        List<String> levels = Campaign.TAKES_ALL ? Campaign.LEVELS : List.of("-O3");
        Campaign.assertNoFailures(List.of(WrittenModule.assemble("bytes", text, here)), _ -> levels, here.folder());
    }

    /** So many functions with this body, in which {@code $NEXT} names the following one. */
    private WrittenModule chain(String name, int length, String body) throws IOException {
        String functions = repeat(
                length,
                i -> "(func $f%d (param i32) (result i32) %s)\n".formatted(i, body.replace("$NEXT", "$f" + (i + 1))));
        return WrittenModule.assemble(name, """
                (module (memory (export "memory") 1) (data (i32.const 0) "sinter") (export "run" (func $f0))
                  %s (func $f%d (param i32) (result i32) (local.get 0)))
                """.formatted(functions, length), here);
    }

    private static String repeat(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }

    private void assertKeptEverywhere(WrittenModule module, List<String> levels, List<String> nativeLevels)
            throws Exception {
        Campaign.assertNoFailures(List.of(module), _ -> levels, here.folder());
        List<NativeSubject> builds = nativeLevels.stream()
                .map(level -> new NativeSubject(module, NativeBuild.LEVELS.indexOf(level)))
                .toList();
        Campaign.assertNoFailures(builds, NativeSubject::levels, here.folder());
    }

    private void assertKept(WrittenModule module) throws Exception {
        Campaign.assertNoFailures(List.of(module), _ -> SOME_LEVELS, here.folder());
    }

    @ParameterizedTest
    @FieldSource(LEVELS)
    void theOutputUsesNoFeatureThatTheInputDidNot(String level) throws IOException {
        Path input =
                here.assemble("in.wasm", Files.readString(Workspace.RESOURCES.resolve("hazards/first-version.wat")));
        Workspace.sinter("opt", level, input, "-o", here.file("out.wasm")).succeeded();
        List<String> firstVersion = Stream.of(
                        "saturating-float-to-int",
                        "sign-extension",
                        "simd",
                        "multi-value",
                        "bulk-memory",
                        "reference-types")
                .map(feature -> "--disable-" + feature)
                .toList();
        here.run(Tools.peer("wasm-validate"), firstVersion, "out.wasm").succeeded();
    }

    /** Passes remove, add and reorder functions and globals. */
    @ParameterizedTest
    @FieldSource(LEVELS)
    void namesStayWithWhatTheyName(String level) throws IOException {
        Path input = here.assemble("in.wasm", """
                (module
                  (import "host" "unused" (func $unused))
                  (import "host" "log" (func $log (param i32)))
                  (global $idle (mut i32) (i32.const 1))
                  (global $count (export "count") (mut i32) (i32.const 2))
                  (func $dead (call $unused))
                  (func $helper (param i32 i32) (call $log (local.get 1)))
                  (func $first (export "first") (call $helper (i32.const 0) (global.get $count)))
                  (func $second (export "second") (call $log (i32.const 5)) (call $first) (call $first)))
                """);
        Workspace.sinter("opt", level, input, "-o", here.file("out.wasm")).succeeded();
        assertThat(here.run(Tools.peer("wasm2wat"), "out.wasm").succeeded().text())
                .contains(
                        "\"log\" (func $log",
                        "\"count\" (global $count)",
                        "\"first\" (func $first)",
                        "\"second\" (func $second)");
    }

    @ParameterizedTest
    @FieldSource(LEVELS)
    void theOutputIsTheSameOnEveryRunAndNumberOfThreads(String level) throws IOException {
        List<Path> inputs = new ArrayList<>();
        for (int seed = 0; seed < 100; seed++) {
            inputs.add(here.write(seed + ".wasm", new GeneratedModule(seed).bytes()));
        }
        for (String threads : List.of("1", "4")) {
            Workspace.sinter("opt", level, "--threads=" + threads, "--out-dir", here.file(threads), inputs)
                    .succeeded();
        }
        for (Path input : inputs) {
            Path name = input.getFileName();
            assertThat(here.file("4").resolve(name))
                    .hasSameBinaryContentAs(here.file("1").resolve(name));
        }
    }
}
