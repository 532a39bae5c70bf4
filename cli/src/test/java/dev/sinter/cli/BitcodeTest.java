package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs as bitcode, from the oldest clang to the newest and from rustc, print what wasm-ld's link of their objects prints. */
class BitcodeTest {
    private static final Path SOURCES = Workspace.RESOURCES.resolve("bitcode");
    private static final String EVERY_FEATURE = "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -mtail-call";
    private static final String EXCEPTIONS = "-fwasm-exceptions -mllvm -wasm-enable-sjlj ";
    private static final String STANDARD_FORM = "-wasm-use-legacy-eh=false";

    @TempDir
    Path folder;

    private Workspace here;

    @BeforeEach
    void enter() {
        here = new Workspace(folder);
    }

    private Path compile(String version, String source, String flags) throws IOException {
        Path output = Files.createTempFile(folder, source, ".o");
        here.run(
                        Toolchain.clang(version),
                        "-w",
                        "-fno-rtti",
                        LinkerCase.words(flags),
                        "-c",
                        SOURCES.resolve(source),
                        "-o",
                        output)
                .succeeded();
        return output;
    }

    private String reference(Path... objects) throws IOException {
        here.run(
                        Toolchain.wasmLd("19"),
                        List.of(objects),
                        Toolchain.runtime("command"),
                        "-zstack-size=1048576",
                        "-o",
                        "reference.wasm")
                .succeeded();
        return here.execute("reference.wasm");
    }

    private void check(List<KnownCommand> programs) throws Exception {
        Campaign.assertNoFailures(programs, _ -> List.of("-O0", "-O2", "-Oz"), folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"constructs.c", "unwinding.cpp"})
    void eachVersionIsRead(String source) throws Exception {
        String expected = reference(compile("19", source, "-O1"));
        List<KnownCommand> programs = new ArrayList<>();
        for (String version : List.of("15", "19", "23")) {
            for (String flags : List.of("-O0 -flto -g", "-O2 -flto=thin -g", "-O3 -flto " + EVERY_FEATURE)) {
                programs.add(new KnownCommand(
                        source + "-" + version + flags.substring(0, 3),
                        List.of(compile(version, source, flags)),
                        expected));
            }
        }
        programs.add(new KnownCommand(
                source + "-typed", List.of(compile("15", source, "-O1 -flto -Xclang -no-opaque-pointers")), expected));
        check(programs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2 " + EVERY_FEATURE})
    void bitcodeAndObjectsCallEachOther(String flags) throws Exception {
        Path caller = compile("19", "caller.c", flags);
        Path callee = compile("19", "callee.c", flags);
        Path callerBitcode = compile("19", "caller.c", flags + " -flto");
        Path calleeBitcode = compile("19", "callee.c", flags + " -flto=thin");
        here.run(Toolchain.llvm("llvm-ar"), "rcS", "libcallee.a", calleeBitcode).succeeded();
        String expected = reference(caller, callee);
        check(List.of(
                new KnownCommand("bitcode-calls", List.of(callerBitcode, callee), expected),
                new KnownCommand("bitcode-is-called", List.of(caller, calleeBitcode), expected),
                new KnownCommand("bitcode-in-archive", List.of(here.file("libcallee.a"), callerBitcode), expected)));
    }

    /** The file that catches, the one that calls setjmp, and the one that throws. */
    private List<Path> unwinders(String version, String flags) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String source : List.of("catching.cpp", "jumping.c", "throwing.cpp")) {
            files.add(compile(version, source, EXCEPTIONS + flags));
        }
        return files;
    }

    private static List<?> joined(List<?> first, Object... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toList();
    }

    @Test
    void exceptionsAndLongJumpsUnwind() throws Exception {
        Path runtime = compile("19", "exception-runtime.c", EXCEPTIONS + "-O1");
        List<Path> objects = unwinders("19", "-O0");
        String printed = reference(objects.get(0), objects.get(1), objects.get(2), runtime);
        assertThat(printed).contains("escaped").endsWith("terminate\n");
        String expected = printed + "exit status 0";

        List<Path> plain = unwinders("19", "-O0 -flto -g");
        List<Path> optimised = unwinders("19", "-O2 -flto");
        List<Path> newest = unwinders("23", "-O2 -flto=thin -mtail-call");
        List<Path> oldest = unwinders("15", "-O1 -flto -Xclang -no-opaque-pointers");
        Path runtimeBitcode = compile("23", "exception-runtime.c", EXCEPTIONS + "-O2 -flto");
        Path standard = compile("23", "throwing.cpp", EXCEPTIONS + "-O1 -mllvm " + STANDARD_FORM);
        List<KnownCommand> programs = List.of(
                new KnownCommand("plain", joined(plain, runtime), expected),
                new KnownCommand("optimised", joined(optimised, runtime), expected),
                new KnownCommand("newest", joined(newest, runtimeBitcode), expected),
                new KnownCommand("oldest", joined(oldest, runtime), expected),
                new KnownCommand("object-throws", joined(optimised.subList(0, 2), objects.get(2), runtime), expected),
                new KnownCommand(
                        "object-catches", joined(newest.subList(1, 3), objects.get(0), runtimeBitcode), expected),
                new KnownCommand("standard-by-flag", joined(plain, runtime, "-mllvm", STANDARD_FORM), expected),
                new KnownCommand("standard-by-object", joined(newest.subList(0, 2), standard, runtime), expected));
        Campaign.assertNoFailures(
                programs,
                program -> Stream.concat(Stream.of("-O0"), Campaign.levelsOf(programs.indexOf(program)).stream())
                        .toList(),
                folder);
    }

    @ParameterizedTest
    @CsvSource({"-wasm-enable-eh, rethrow", "-wasm-use-legacy-eh=0, throw_ref", "-wasm-enable-exnref, throw_ref"})
    void aFlagChoosesTheFormOfHandlers(String flag, String instruction) throws IOException {
        Path bitcode = compile("19", "throwing.cpp", EXCEPTIONS + "-flto");
        Workspace.sinter(
                        List.of("link", "--no-entry", "--export=raise_kind", "--allow-undefined", "-mllvm", flag),
                        List.of(bitcode, "-o", here.file("out.wasm")))
                .succeeded();
        String code = here.run(Tools.peer("wasm-objdump"), "-d", "out.wasm")
                .succeeded()
                .text();
        assertThat(code).contains(instruction);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Copt-level=0", "-Copt-level=3"})
    void rustCallsCAndInlinesIt(String level) throws IOException {
        Path c = here.compile(
                "scaled.c",
                "struct point { int x; double y; };\n"
                        + "struct point scaled_in_c(struct point p, int by) { return (struct point){p.x * by, p.y * by}; }",
                "--target=wasm32-unknown-unknown",
                "-flto=thin");
        here.run(
                        Toolchain.rustc(),
                        List.of("--edition=2021", "--target=wasm32-unknown-unknown", "--crate-type=cdylib", level),
                        List.of(
                                "-Clinker-plugin-lto",
                                "-Clinker=" + Workspace.ROOT.resolve("bin/sinter-ld"),
                                "-Clink-arg=" + c),
                        SOURCES.resolve("calls-c.rs"),
                        "-o",
                        "mixed.wasm")
                .succeeded();
        Outcome run = WasiHost.inspect(here.file("mixed.wasm"), "{}", List.of("run(20)"));
        assertThat(run.succeeded().text()).endsWith("\n28\n");
        String headers = here.run(Tools.peer("wasm-objdump"), "-x", "mixed.wasm")
                .succeeded()
                .text();
        assertThat(headers).contains("\"notes\"", "<run>");
        assertThat(headers.contains("scaled_in_c")).isEqualTo(level.endsWith("0"));
    }

    @Test
    void withoutALevelBitcodeIsOptimisedAtLevelTwo() throws IOException {
        List<?> inputs = List.of(compile("19", "unwinding.cpp", "-O1 -flto"), "--strip-debug", "-o", "-");
        Function<String, byte[]> link = flag -> Workspace.sinter("link", inputs, Toolchain.runtime("command"), flag)
                .succeeded()
                .output();
        assertThat(link.apply("--gc-sections")).isEqualTo(link.apply("-O2")).isNotEqualTo(link.apply("-O1"));
        assertThat(link.apply("--lto-O1")).isEqualTo(link.apply("-O1"));
    }

    @Test
    void rareTypesAndIntrinsicsAreTranslated() throws Exception {
        String expected = reference(compile("23", "rare.ll", "-O0"));
        assertThat(expected).hasLineCount(6);
        check(List.of(new KnownCommand("rare", List.of(compile("23", "rare.ll", "-O0 -flto")), expected)));
    }

    @Test
    void coverageMapsBecomeCustomSections() throws IOException {
        Path bitcode = compile("23", "callee.c", "-flto -fprofile-instr-generate -fcoverage-mapping");
        Workspace.sinter("link", "--no-entry", "--allow-undefined", bitcode, "-o", here.file("out.wasm"))
                .succeeded();
        assertThat(here.run(Tools.peer("wasm-objdump"), "-h", "out.wasm").text())
                .contains("\"__llvm_covfun\"", "\"__llvm_covmap\"");
    }

    @Test
    void aLongSwitchStaysWithinTheEnginesLimitOnTables() throws Exception {
        String cases = IntStream.range(0, 8000)
                .mapToObj(i -> "case %d: puts(\"%d\"); break;".formatted(9 * i, i % 7))
                .collect(Collectors.joining("\n"));
        Path bitcode = here.compile(
                "table.c",
                "int puts(const char *); int main(int n, char **v) { switch (n * 9 * 7999) {" + cases + "} }",
                "-O0",
                "-flto");
        Campaign.assertNoFailures(
                List.of(new KnownCommand("table", List.of(bitcode), "5\n")), _ -> List.of("-O0"), folder);
    }

    /** Most of a file is the same in all, so the damage is spread over several that differ in their code. */
    @ParameterizedTest
    @CsvSource({
        "constructs.c, -O2",
        "callee.c, -O1 -msimd128 -matomics",
        "unwinding.cpp, -O0 -g",
        "catching.cpp, -O1 -fwasm-exceptions"
    })
    void damagedBitcodeGetsAMessage(String source, String flags) throws IOException {
        byte[] whole = Files.readAllBytes(compile("19", source, flags + " -flto"));
        Random random = new Random(Integer.getInteger("sinter.seed", 1));
        int rounds = Integer.getInteger("sinter.programs", 250);
        int refusals = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] damaged =
                    Arrays.copyOf(whole, round % 20 == 0 ? 4 + random.nextInt(whole.length - 4) : whole.length);
            for (int flips = 1 + random.nextInt(2); flips > 0; flips--) {
                damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
            Outcome outcome = Workspace.sinter(
                    List.of(
                            "link",
                            "--no-entry",
                            "--no-gc-sections",
                            "--allow-undefined",
                            "--threads=1",
                            "-mllvm",
                            "-wasm-enable-sjlj",
                            "--verify-ir"),
                    List.of(round % 8 == 0 ? "-O2" : "-O0", here.write("damaged.o", damaged), "-o", "-"));
            assertThat(outcome.status())
                    .as("round %d: %s", round, outcome.errors())
                    .isIn(Main.SUCCESS, Main.BAD_INPUT);
            refusals += outcome.errors().contains("malformed bitcode") ? 1 : 0;
        }
        assertThat(refusals).isBetween(rounds / 5, rounds - rounds / 20);
    }
}
