package dev.sinter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.sinter.api.CompiledObjects;
import dev.sinter.api.Diagnostic;
import dev.sinter.api.Diagnostic.Severity;
import dev.sinter.api.Level;
import dev.sinter.api.LinkFailedException;
import dev.sinter.api.LinkInput;
import dev.sinter.api.LinkSession;
import dev.sinter.api.ObjectOptions;
import dev.sinter.api.Symbol;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The public link session, against the command line. */
class LinkSessionTest {
    private static Workspace here;
    private static Shapes shapes;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        shapes = Shapes.compiledIn(here);
        here.compile("top.c", "int left(int), right(int); int top(int x) { return left(x) + right(x); }");
        here.compile("left.c", "int left(int x) { return 2 * x; }");
        here.compile("right.c", "int right(int x) { return 10 * x; }");
        here.compile("spare.c", "__attribute__((export_name(\"spare\"))) int spare(void) { return 1; }");
        here.run(Toolchain.llvm("llvm-ar"), "rcs", "sides.a", "left.o", "right.o", "spare.o")
                .succeeded();
    }

    private static LinkInput input(String name) throws IOException {
        return LinkInput.read(here.file(name));
    }

    /** A session on the small library, which exports {@code top}. */
    private static LinkSession library(String... flags) throws IOException {
        LinkSession session =
                LinkSession.create(Workspace.words("--no-entry", List.of(flags)).toArray(String[]::new));
        session.add(input("sides.a"));
        session.setBase(input("top.o"));
        session.preserve("top");
        return session;
    }

    private static LinkSession command(int threads) throws IOException {
        LinkSession session = LinkSession.create(Workspace.words(Toolchain.runtime("command"), "--threads=" + threads)
                .toArray(String[]::new));
        session.setBase(LinkInput.read(shapes.object()));
        return session;
    }

    private static Object top(byte[] module) throws IOException {
        try (CompiledModule compiled = CompiledModule.compile(here.write("top.wasm", module));
                Instance instance = compiled.instantiate(new Imports())) {
            return instance.function("top").call(3)[0];
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void eachStepGivesTheCommandLinesBytes(int threads) throws IOException {
        try (LinkSession session = command(threads)) {
            Path merged = here.write("merged.program", session.saveProgram());
            assertThat(merged)
                    .hasBinaryContent(Workspace.sinter("link", shapes.inputs(), "--emit=program", "-o", "-")
                            .output());
            session.optimise(Level.O1);
            byte[] optimised = Workspace.sinter("opt", "-O1", merged, "-o", "-").output();
            assertThat(session.saveProgram()).isEqualTo(optimised);
            Path module = here.write("app.wasm", session.compileModule());
            assertThat(module).hasBinaryContent(shapes.linked("a.out", "-O1"));

            CompiledObjects code = session.compileObjects(ObjectOptions.named("app")
                    .withPartitions(2)
                    .withLevel(Level.O1)
                    .withExplicitBounds(true)
                    .withFunctionNames(false));
            Workspace.sinter(
                            "compile",
                            module,
                            "--emit=obj",
                            "--partitions=2",
                            "-O1",
                            "--bounds=explicit",
                            "-s",
                            "-o",
                            here.file("app.o"))
                    .succeeded();
            assertThat(code.objects())
                    .containsExactly(Files.readAllBytes(here.file("app.o")), Files.readAllBytes(here.file("app.1.o")));
            assertThat(here.file("app.h")).hasContent(code.header());
            assertThat(session.saveProgram()).isEqualTo(optimised);
            assertThat(module).hasBinaryContent(session.compileModule());
        }
    }

    @Test
    void sessionsRunSideBySide() throws Exception {
        List<Level> levels = List.of(Level.O2, Level.OZ, Level.O1, Level.O2);
        List<Callable<byte[]>> links = new ArrayList<>();
        for (Level level : levels) {
            links.add(() -> {
                try (LinkSession session = command(2)) {
                    session.optimise(level);
                    byte[] module = session.compileModule();
                    assertThat(session.diagnostics()).isEmpty();
                    return module;
                }
            });
        }
        try (ExecutorService pool = Executors.newFixedThreadPool(links.size())) {
            assertThat(pool.invokeAll(links))
                    .extracting(Future::get)
                    .containsExactly(Stream.of("-O2", "-Oz", "-O1", "-O2")
                            .map(level -> shapes.linked("a.out", level))
                            .toArray(byte[][]::new));
        }
    }

    @Test
    void compilingRunsTheLevelOfTheFlagsOnce() throws IOException {
        try (LinkSession implied = library("-Oz");
                LinkSession stated = library()) {
            stated.optimise(Level.OZ);
            assertThat(implied.compileModule()).isEqualTo(stated.compileModule());
            assertThat(implied.saveProgram()).isEqualTo(stated.saveProgram());
            assertThat(top(implied.compileModule())).isEqualTo(36);
        }
    }

    @Test
    void theBaseComesFirstAndChoosesTheTarget() throws IOException {
        try (LinkSession session = library("--trace")) {
            session.saveProgram();
            assertThat(session.diagnostics().getFirst().message())
                    .startsWith(here.file("top.o").toString());
        }
        Path wide = here.compile("wide.c", "long wide(long *p) { return *p; }", "--target=wasm64");
        try (LinkSession session = LinkSession.create("--no-entry", "--export-all")) {
            session.setBase(LinkInput.read(wide));
            assertThat(session.compileModule())
                    .isEqualTo(Workspace.sinter(
                                    "link", "-mwasm64", "--no-entry", "--export-all", "--soname=a.out", wide, "-o", "-")
                            .output());
        }
    }

    @Test
    void onlyALazyArchiveLeavesMembersOut() throws IOException {
        for (boolean isLazy : List.of(true, false)) {
            try (LinkSession session = LinkSession.create("--no-entry")) {
                session.add(input("sides.a").setLazy(isLazy));
                assertThat(LinkInput.of("saved", session.saveProgram()).symbols().stream()
                                .anyMatch(symbol -> symbol.name().equals("spare")
                                        && symbol.attributes().contains(Symbol.Attribute.EXPORTED)))
                        .isEqualTo(!isLazy);
            }
        }
    }

    @Test
    void symbolsHaveTheirAttributes() throws IOException {
        Path object = here.compile("kinds.cpp", """
                extern "C" {
                __attribute__((visibility("default"))) int plain = 1;
                extern const int fixed = 2;
                thread_local int mine = 3;
                __attribute__((used)) static int unused = 4;
                __attribute__((weak)) int maybe();
                __attribute__((import_name("log"))) void say();
                __attribute__((noinline)) inline int shared() { return maybe(); }
                __attribute__((export_name("go"))) int go() { say(); return shared(); }
                }
                """, "-matomics", "-mbulk-memory");
        assertThat(LinkInput.read(object).symbols())
                .extracting(symbol -> symbol.kind() + " " + symbol.name() + " " + symbol.attributes())
                .contains(
                        "DATA plain []",
                        "DATA fixed [HIDDEN, READ_ONLY]",
                        "DATA mine [HIDDEN, THREAD_LOCAL]",
                        "DATA _ZL6unused [LOCAL, KEPT]",
                        "FUNCTION maybe [UNDEFINED, WEAK]",
                        "FUNCTION say [UNDEFINED, IMPORTED]",
                        "FUNCTION shared [WEAK, HIDDEN, COMDAT]",
                        "FUNCTION go [HIDDEN, EXPORTED, KEPT]");
        assertThat(input("sides.a").symbols())
                .extracting(symbol -> symbol.file().replace(here.folder() + "/", "") + " " + symbol.name())
                .startsWith("sides.a(left.o) left", "sides.a(right.o) right", "sides.a(spare.o) spare");
    }

    @Test
    void noArrayOrFileIsSharedWithTheCaller() throws IOException {
        byte[] bytes = Files.readAllBytes(here.file("sides.a"));
        Path copy = Files.copy(here.file("top.o"), here.file("copy.o"));
        try (LinkSession session = LinkSession.create("--no-entry", "--export=top")) {
            session.add(LinkInput.read(copy));
            session.add(LinkInput.of("sides.a", bytes));
            Files.delete(copy);
            Arrays.fill(bytes, (byte) 0);
            Arrays.fill(session.saveProgram(), (byte) 0);
            Arrays.fill(session.compileModule(), (byte) 0);
            assertThat(top(session.compileModule())).isEqualTo(36);
        }
    }

    @Test
    void anInputHasOneOwner() throws IOException {
        LinkInput left = input("left.o");
        try (LinkSession owner = LinkSession.create();
                LinkSession other = LinkSession.create()) {
            owner.add(left);
            misuse(() -> left.setLazy(true), "left.o belongs to a session");
            misuse(() -> owner.add(left), "left.o belongs to a session already");
            misuse(() -> other.setBase(left), "left.o belongs to a session already");
            assertThat(left.symbols()).extracting(Symbol::name).containsExactly("left");

            misuse(other::saveProgram, "no inputs");
        }
    }

    @Test
    void misuseThrowsAtOnceAndLeavesTheInputWithItsOwner() throws IOException {
        LinkInput spare = input("spare.o");
        LinkSession session = library();
        misuse(() -> session.setBase(spare), "has a base already");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> session.optimise(Level.O2, List.of("inlien")))
                .withMessageContainingAll("'inlien'", "inline");
        assertThatIllegalArgumentException().isThrownBy(() -> session.optimise(Level.O2, List.of()));
        session.optimise(Level.O2, List.of("inline", "prune"));
        misuse(() -> session.add(spare), "has been optimised or compiled");
        misuse(() -> session.preserve("left"), "cannot preserve left");
        assertThat(top(session.compileModule())).isEqualTo(36);
        session.close();
        misuse(session::compileModule, "it is closed");
        assertThat(spare.setLazy(true)).isSameAs(spare);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LinkSession.create().setBase(spare))
                .withMessageContaining("lazy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--frobnicate",
                "-oapp.wasm",
                "--emit=program",
                "--Map=map",
                "--output-source-map=map",
                "--help",
                "--skip-pass=none",
                "--rules=absent"
            })
    void badFlagsAreRefusedAtTheStart(String flag) {
        assertThatIllegalArgumentException().isThrownBy(() -> LinkSession.create(flag));
    }

    @Test
    void aSavedProgramIsABaseOnItsOwn() throws IOException {
        try (LinkSession first = library();
                LinkSession second = LinkSession.create()) {
            LinkInput saved = LinkInput.of("app.program", first.saveProgram());
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> second.add(saved))
                    .withMessageContaining("base");
            misuse(
                    () -> LinkSession.create("--no-entry").setBase(saved),
                    "--no-entry belongs in the link that saves it");
            second.setBase(saved);
            misuse(() -> second.add(input("spare.o")), "spare.o belongs in the link that saves it");
            misuse(() -> second.preserve("left"), "preserving left belongs");
            first.optimise(Level.O2);
            second.optimise(Level.O2);
            assertThat(second.compileModule()).isEqualTo(first.compileModule());
        }
    }

    @Test
    void diagnosticsAreValuesAndAFailedMergeCanBeMended() throws IOException {
        try (LinkSession session = LinkSession.create("--no-entry", "-z", "odd", "--trace-symbol=top")) {
            session.add(input("top.o"));
            session.preserve("top");
            List<Diagnostic> errors = catchThrowableOfType(LinkFailedException.class, session::compileModule)
                    .errors();
            assertThat(errors)
                    .extracting(error -> error.message().lines().findFirst().orElseThrow())
                    .containsExactly("undefined symbol: left", "undefined symbol: right");
            assertThat(errors).allSatisfy(error -> assertThat(error.hint()).isPresent());
            assertThat(session.diagnostics()).endsWith(errors.getFirst(), errors.getLast());

            session.add(input("sides.a"));
            assertThat(top(session.compileModule())).isEqualTo(36);
            assertThat(session.diagnostics())
                    .extracting(Diagnostic::severity, Diagnostic::message, Diagnostic::hint)
                    .containsExactly(
                            tuple(Severity.WARNING, "unknown -z value: odd", Optional.empty()),
                            tuple(Severity.NOTE, here.file("top.o") + ": definition of top", Optional.empty()));
        }
    }

    @Test
    void badContentIsRefusedWhenItIsRead() throws IOException {
        byte[] object = Files.readAllBytes(here.file("top.o"));
        for (byte[] bytes : List.of(
                new byte[0],
                "int x;".getBytes(UTF_8),
                Arrays.copyOf(object, object.length - 5),
                "\0snt".getBytes(UTF_8))) {
            assertThat(catchThrowableOfType(LinkFailedException.class, () -> LinkInput.of("bad.o", bytes))
                            .errors())
                    .singleElement()
                    .asString()
                    .startsWith("error: bad.o")
                    .contains("hint: ");
        }
    }

    @Test
    void invalidCodeEndsTheSession() throws IOException {
        byte[] object = Files.readAllBytes(here.file("left.o"));
        // The body's i32.shl becomes an i64.shl.
        String text = new String(object, StandardCharsets.ISO_8859_1);
        object[text.indexOf("\u0001t\u000b") + 1] = (byte) 0x86;
        try (LinkSession session = LinkSession.create("--no-entry", "--export=left")) {
            session.add(LinkInput.of("left.o", object));
            assertThatThrownBy(() -> session.optimise(Level.O2))
                    .isInstanceOf(LinkFailedException.class)
                    .hasMessageContainingAll("left.o", "i64");
            misuse(session::saveProgram, "optimising failed");
        }
    }

    private static void misuse(ThrowingCallable call, String reason) {
        assertThatIllegalStateException().isThrownBy(call).withMessageContaining(reason);
    }
}
