package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.api.LinkInput;
import dev.sinter.api.LinkSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which plugins run, in what order, and what a user is told of those that cannot. */
class PluginLoadingTest {
    private static Path classes;
    private static Workspace inputs;
    private Workspace here;
    private PluginShelf shelf;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        classes = PluginShelf.compileClasses(Files.createDirectory(folder.resolve("classes")));
        inputs = new Workspace(folder);
        String plain = "void _start(void) {}";
        String mangled = "int twice(int x) { return 2 * x; } extern \"C\" void _start() {}";
        inputs.compile("plain.c", plain);
        inputs.compile("debug.c", plain, "-g");
        inputs.compile("bitcode.c", plain, "-flto");
        inputs.compile("wide.c", plain, "--target=wasm64");
        inputs.compile("mangled.cpp", mangled);
        inputs.compile("unmangled.cpp", "extern \"C\" void _start() {}", "-g");
        inputs.compile("bitcode++.cpp", mangled, "-flto=thin");
        inputs.write("crate.rs", "#![no_std] #[no_mangle] pub extern \"C\" fn _start() {}");
        for (String kind : List.of("obj=crate.o", "llvm-bc=bitcode-crate.o")) {
            inputs.run(
                            Toolchain.rustc(),
                            "--target=wasm32-unknown-unknown",
                            "--crate-type=lib",
                            "--emit=" + kind,
                            "crate.rs")
                    .succeeded();
        }
    }

    @BeforeEach
    void start(@TempDir Path folder) {
        here = new Workspace(folder);
        shelf = new PluginShelf(classes, here.file("my plügins"));
    }

    private Outcome link(String object, Object... flags) {
        return Workspace.sinter(
                "link", inputs.file(object), shelf.flag(), "--strip-debug", "-o", here.file("a.wasm"), List.of(flags));
    }

    private static List<String> ran(Outcome outcome) {
        return PluginShelf.notes(outcome).stream()
                .map(line -> line.split(":", 2)[0])
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "plain.o, for-c",
        "debug.o, for-c",
        "bitcode.o, for-c",
        "mangled.o, for-cpp",
        "unmangled.o, for-cpp",
        "bitcode++.o, for-cpp",
        "crate.o, for-rust",
        "bitcode-crate.o, for-rust"
    })
    void aPluginMatchesTheLanguageOfAnInputAndOfItsModule(String object, String expected) throws IOException {
        shelf.add("for-c", "Reporter", "Languages: c");
        shelf.add("for-cpp", "Reporter", "Languages: C++");
        shelf.add("for-rust", "Reporter", "Languages: go rust");
        shelf.add("on-request", "Reporter");

        assertThat(ran(link(object))).containsExactly(expected);
        assertThat(ran(link(object, "--strip-all"))).containsExactly(expected);
        if (!object.startsWith("bitcode")) {
            link(object, "--no-auto-plugins", "--no-demangle", "--no-gc-sections")
                    .succeeded();
            assertThat(ran(Workspace.sinter("opt", here.file("a.wasm"), shelf.flag(), "-o", here.file("b.wasm"))))
                    .containsExactly(expected);
        }
    }

    @Test
    void targetsLevelsAndFlagsDecide() throws IOException {
        shelf.add("any", "Reporter", "Languages: *");
        shelf.add("narrow", "Reporter", "Languages: c", "Targets: wasm32");
        shelf.add("small", "Reporter", "Languages: c", "Levels: s z");

        assertThat(ran(link("plain.o"))).containsExactly("any", "narrow");
        assertThat(ran(link("wide.o", "-mwasm64", "-Oz"))).containsExactly("any", "small");
        assertThat(ran(link("plain.o", "--no-plugin=any"))).containsExactly("narrow");
        assertThat(ran(link("plain.o", "--no-auto-plugins", "--plugin=small,any", "--no-plugin=any")))
                .containsExactly("small");
        link("wide.o", "-mwasm64", "--plugin=narrow").refused("narrow", "it serves wasm32, not wasm64");
        link("plain.o", "--plugin=nope").refused("unknown plugin 'nope'", "any", "--plugin-path");
        link("plain.o", "--plugin-path=" + here.file("absent")).refused("absent", "does not exist");
    }

    @Test
    void pluginsRunInTheOrderThatTheyAskFor() throws IOException {
        shelf.add("a", "Reporter", "Languages: c", "After: c absent");
        shelf.add("b", "Reporter", "Languages: c", "Point: early");
        shelf.add("c", "Reporter", "Languages: c");
        shelf.add("d", "Reporter", "Languages: c", "Before: b");

        assertThat(PluginShelf.notes(link("plain.o", "-O1")))
                .containsExactly(
                        "d: O1 after []",
                        "b: O1 after [d]",
                        "c: O1 after [d, b, split-early, simplify, build-frame]",
                        "a: O1 after [d, b, split-early, simplify, build-frame, c]");
        String explanation = Workspace.sinter(
                        "plugins", shelf.flag(), "-O1", inputs.file("plain.o"), "-z", "stack-size=4096")
                .succeeded()
                .text();
        assertThat(explanation)
                .startsWith("wasm32 at -O1, in c\n")
                .containsSubsequence(
                        "d: runs before the passes, since an input is in c",
                        "b: runs before",
                        "c: runs after",
                        "a: runs after")
                .contains("c-formats: does not run, since it is for -O2, -O3, -Os, -Oz, although an input is in c")
                .contains("memory-safety: does not run, since it runs only if --plugin names it");

        shelf.add("late", "Reporter", "Point: late", "Before: b");
        link("plain.o", "--plugin=late").refused("late", "before b, which runs early");
        shelf.add("circle", "Reporter", "After: a", "Before: c");
        link("plain.o", "--plugin=circle").refused("a, c, circle", "--no-plugin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"})
    void aPluginRunsOnceHoweverTheLinkIsTaken(String level) throws IOException {
        shelf.add("marker", "Marker", "Languages: c");
        shelf.add("named", "Reporter");
        Path saved = here.file("a.program");
        assertThat(ran(link("bitcode.o", level, "--plugin=named"))).containsExactly("marker", "named");
        assertThat(ran(link("plain.o", level, "--plugin=named"))).containsExactly("marker", "named");
        byte[] whole = Files.readAllBytes(here.file("a.wasm"));
        assertThat(ran(Workspace.sinter("opt", level, here.file("a.wasm"), shelf.flag(), "-o", here.file("b.wasm"))))
                .isEmpty();

        assertThat(ran(link("plain.o", level, "--plugin=named", "--emit=program", "-o", saved)))
                .isEmpty();
        assertThat(ran(Workspace.sinter("opt", level, saved, shelf.flag(), "-o", saved)))
                .containsExactly("marker", "named");
        assertThat(ran(Workspace.sinter("link", saved, shelf.flag(), "-o", here.file("a.wasm"))))
                .isEmpty();
        assertThat(here.file("a.wasm")).hasBinaryContent(whole);

        try (LinkSession session =
                LinkSession.create(level, shelf.flag(), "--soname=a.wasm", "--strip-debug", "--plugin=named")) {
            session.add(LinkInput.read(inputs.file("plain.o")));
            assertThat(session.compileModule()).isEqualTo(whole).isEqualTo(session.compileModule());
            assertThat(session.diagnostics()).hasSize(2);
        }
    }

    @Test
    void theBackEndRunsOnlyThoseThatAreNamedOrServeIt() throws IOException {
        shelf.add("for-wasm", "Reporter", "Languages: c");
        shelf.add("for-both", "Reporter", "Languages: c", "Targets: wasm32 x86-64");
        link("plain.o", "--no-auto-plugins").succeeded();

        assertThat(ran(Workspace.sinter("run", here.file("a.wasm"), shelf.flag())))
                .containsExactly("for-both");
        assertThat(ran(Workspace.sinter("run", here.file("a.wasm"), shelf.flag(), "--plugin=for-wasm")))
                .containsExactly("for-both", "for-wasm");
    }

    @Test
    void onlyThePathAndTheUsersFolderAreSearchedAndNothingElseIsLoaded() throws IOException {
        new PluginShelf(classes, here.folder()).add("planted", "Reporter", "Languages: *");
        new PluginShelf(classes, here.file("sinter/plugins")).add("relative", "Reporter", "Languages: *");
        PluginShelf users = new PluginShelf(classes, here.file("home/.local/share/sinter/plugins"));
        users.add("mine", "Reporter", "Languages: c");
        users.add("hidden", "Marker", "Languages: c");
        users.add("unmatched", "Replacer", "Languages: rust");
        shelf.add("hidden", "Reporter", "Languages: go");
        Files.copy(inputs.file("plain.o"), here.file("plain.o"));

        Outcome link = here.with("HOME", here.file("home"))
                .with("XDG_DATA_HOME", ".")
                .with("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=classes.txt")
                .run(HostTools.sinter(), "link", "plain.o", "-L.", "--plugin-path=:" + shelf.folder() + ":");

        assertThat(ran(link)).containsExactly("NOTE", "mine");
        assertThat(here.file("classes.txt"))
                .content()
                .contains("Samples$Reporter")
                .doesNotContain("Samples$Replacer", "Samples$Marker");
    }

    @Test
    void aFaultyJarIsNamed() throws IOException {
        shelf.add("absent", "Nothing");
        link("plain.o", "--plugin=absent").refused("absent.jar", "no class Samples$Nothing");
        shelf.add("stranger", "Stranger");
        link("plain.o", "--plugin=stranger").refused("stranger.jar", "implement dev.sinter.plugin.Plugin");
        shelf.add("future", "Reporter", "Interface: 2");
        link("plain.o", "--plugin=future").refused("future.jar", "version 2");
        shelf.add("typo", "Reporter", "Language: c");
        link("plain.o", "--plugin=typo").refused("typo.jar", "Sinter-Language");
        shelf.add("ruleless", "Reporter", "Rules: my.rules");
        link("plain.o", "--plugin=ruleless").refused("ruleless.jar", "lacks my.rules");
        Files.copy(shelf.add("twin", "Reporter"), shelf.folder().resolve("twin-2.jar"));
        link("plain.o", "--plugin=twin").refused("twin.jar", "twin-2.jar");
        assertThat(here.file("a.wasm")).doesNotExist();

        assertThat(ran(link("plain.o"))).isEmpty();
        Files.writeString(shelf.folder().resolve("text.jar"), "not a jar");
        link("plain.o").refused("text.jar");
    }

    @Test
    void optionsAreChecked() throws IOException {
        shelf.add("echo", "Echo", "Options: word flag");
        List<String> options =
                List.of("--plugin-option=echo:word=a=b", "--plugin-option=echo:flag", "--plugin-option=echo:word=c,d");

        assertThat(PluginShelf.notes(link("plain.o", "--plugin=echo", options.get(0), options.get(1), options.get(2))))
                .containsExactly("echo: [a=b, c,d] Optional[]");
        link("plain.o", "--plugin=echo").refused("echo: no word", "hint: give one");
        link("plain.o", "--plugin=echo", "--plugin-option=echo:wrod").refused("no option 'wrod'", "word, flag");
        link("plain.o", options.get(1)).refused("add --plugin=echo");
        link("plain.o", "--plugin-option=flag").refused("PLUGIN:KEY");
    }
}
