package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sinter compile --emit=obj}, with hosts in C and C++. Those in the resources make assertions of their own. */
class ObjectTest {
    private static final Path HOSTS = Workspace.RESOURCES.resolve("hosts");
    private static final int KILLED_BY_SIGSEGV = 128 + 11;

    private Workspace here;

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "gcc -O2 -xc,guard",
        "g++ -xc++,explicit",
        "clang-19 -std=c11 -D_DEFAULT_SOURCE -xc,explicit",
        "clang++-19 -std=c++20 -xc++,guard"
    })
    void passesValuesAndFailuresBothWays(String compiler, String bounds) throws IOException {
        Path object = compileResource("values", "--bounds=" + bounds);

        assertThat(here.run(build(compiler, HOSTS.resolve("values.c"), "-xnone", object))
                        .succeeded()
                        .text())
                .isEqualTo("""
                the import env.visit is missing
                100% refused
                  at descend
                out of bounds memory access
                  at load
                  at descend
                unreachable
                  at descend
                """);
    }

    /** More partitions than functions leave some empty, and every call crosses between objects. */
    @ParameterizedTest
    @CsvSource({"gcc,3,guard", "gcc -fuse-ld=gold,2,explicit", "clang-19 -fuse-ld=lld,60,guard"})
    void partitionsLinkInAnyOrderIntoTheSameProgram(String compiler, int count, String bounds) throws IOException {
        Path whole = compileResource("values", "-O1", "--bounds=" + bounds);
        String expected = here.run(build(compiler, HOSTS.resolve("values.c"), whole))
                .succeeded()
                .text();
        List<Path> objects = new ArrayList<>(
                List.of(compileResource("values", "-O1", "--bounds=" + bounds, "--partitions=" + count)));
        for (int partition = 1; partition < count; partition++) {
            objects.add(here.file("values." + partition + ".o"));
        }
        Collections.shuffle(objects, new Random(count));
        assertThat(here.run(build(compiler, HOSTS.resolve("values.c"), objects, "-Wl,--gc-sections"))
                        .succeeded()
                        .text())
                .contains("at load\n  at descend")
                .isEqualTo(expected);
    }

    /** Without reclamation, the exceptions would take 60 MB. */
    @ParameterizedTest
    @CsvSource({"gcc -O2 -xc,-O2,1", "clang++-19 -xc++,-O0,2"})
    void passesExceptionsBothWaysAndReclaimsThem(String compiler, String level, int partitions) throws IOException {
        List<Path> objects =
                new ArrayList<>(List.of(compileResource("exceptions", level, "--partitions=" + partitions)));
        if (partitions > 1) {
            objects.add(here.file("exceptions.1.o"));
        }
        assertThat(here.run(build(compiler, HOSTS.resolve("exceptions.c"), "-xnone", objects), 1_000_000)
                        .succeeded()
                        .text())
                .isEqualTo("""
                        uncaught exception with tag error
                          at fail
                          at picky
                        uncaught exception with tag error
                          at fail
                          at picky
                          at hold
                        the import env.refusal belongs to another instance; name that one in linked_to
                        the import env.refusal is a tag of another type
                        """);
    }

    @Test
    void linksTwoModulesAcrossTranslationUnitsAndASharedLibrary() throws IOException {
        List<Object> library =
                List.of("-shared", "-fPIC", "-Wl,-z,text", HOSTS.resolve("make-owner.cpp"), compileResource("owner"));
        here.run(HostTools.named("g++"), HostTools.STRICT, "-I.", library, "-o", "libowner.so")
                .succeeded();

        Path host = build("gcc", HOSTS.resolve("linked.c"), compileResource("plugin"), here.file("libowner.so"));

        assertThat(here.run(host).succeeded().text()).isEqualTo("""
                the import env.table belongs to another instance; name that one in linked_to
                out of bounds memory access
                  at peek
                  at dispatch
                """);
    }

    @Test
    void refusesAMemoryWithoutGuardsToCodeThatNeedsThem() throws IOException {
        Path main = here.write("main.c", """
                #include "owner.h"
                #include "plugin.h"
                int main(void) {
                    owner_instance *owner;
                    plugin_instance *plugin;
                    owner_instantiate(&owner, NULL);
                    plugin_instantiate(&plugin, &(plugin_imports){
                        .linked_to = owner_instance_base(owner), .import_env_memory = owner_memory(owner)});
                    puts(sinter_last_trap()->message);
                }
                """);

        Path host =
                build("gcc -std=c11", main, compileResource("owner", "--bounds=explicit"), compileResource("plugin"));

        assertThat(here.run(host).text()).contains("env.memory has no guard pages");
    }

    @Test
    void leavesTheHostsFaultsToTheHost() throws IOException {
        Path host = build("gcc", HOSTS.resolve("faults.c"), compileResource("values"));

        assertThat(here.run(host, "recover").succeeded().text()).isEqualTo("recovered\n");
        assertThat(here.run(host, "nothing").status()).isEqualTo(KILLED_BY_SIGSEGV);
        assertThat(here.run(host, "send").status()).isEqualTo(KILLED_BY_SIGSEGV);
        Outcome once = here.run(host, "once");
        assertThat(once.text()).isEqualTo("announced\n");
        assertThat(once.status()).isEqualTo(KILLED_BY_SIGSEGV);
        assertThat(here.run(host, "look").text()).isEqualTo("a handler\n");

        build("gcc", HOSTS.resolve("faults.c"), compileResource("values", "--bounds=explicit"));
        assertThat(here.run(host, "look").text()).isEqualTo("no handler\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -O2", "clang-19 -O2"})
    void keepsTheHostsFloatingPointModeFromTheModule(String compiler) throws IOException {
        here.run(build(compiler, HOSTS.resolve("floats.c"), compileResource("floats")))
                .succeeded();
    }

    @Test
    void sharesAMemoryBetweenThreadsAndFreesWhatItMaps() throws IOException {
        here.run(build("gcc -pthread", HOSTS.resolve("threads.c"), compileResource("threads")))
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -xc", "g++ -xc++"})
    void carriesWasi(String compiler) throws IOException {
        String module = """
                (module
                  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
                  (import "wasi_snapshot_preview1" "args_sizes_get" (func $sizes (param i32 i32) (result i32)))
                  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
                  (memory (export "memory") 1)
                  (data (i32.const 0) "\\08\\00\\00\\00\\03\\00\\00\\00hi\\0a")
                  (func (export "run")
                    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 16)))
                    (drop (call $sizes (i32.const 16) (i32.const 20)))
                    (call $exit (i32.load (i32.const 16)))))
                """;
        Path main = here.write("main.c", """
                #include <assert.h>
                #include "first.h"
                #include "second.h"
                int main(void) {
                    const char *arguments[] = {"name", "one", NULL};
                    static second_imports imports;
                    imports.wasi = sinter_wasi_new(arguments, NULL);
                    first_instance *first;
                    second_instance *second;
                    assert(!first_instantiate(&first, NULL) && !second_instantiate(&second, &imports));
                    assert(first_run(first) == SINTER_EXITED && sinter_last_trap()->exit_code == 0);
                    assert(second_run(second) == SINTER_EXITED && sinter_last_trap()->exit_code == 2);
                    first_instance_free(first);
                    second_instance_free(second);
                    sinter_wasi_free(imports.wasi);
                }
                """);
        Path other = here.write("other.c", "#include \"second.h\"\n");

        Path host = build(compiler, main, other, "-xnone", compile("first", module), compile("second", module));

        assertThat(here.run(host).succeeded().text()).isEqualTo("hi\nhi\n");
    }

    @Test
    void keepsAwkwardNamesAsText() throws IOException {
        Path object = compile("2 awkward", """
                (module
                  (import "a_b" "c" (global i32)) (import "a" "b_c" (global i32)) (import "a" "b_c" (global i32))
                  (import "*/ #error" "\\"??/\\0a%s$prefix" (func $absent))
                  (func (export "a-b") (result i32) (global.get 0))
                  (func (export "a_b") (result i32) (global.get 1))
                  (func (export "a.b") (result i32) (global.get 2))
                  (func (export "instantiate") (result i32) (i32.const 4))
                  (func (export "") (result i32) (i32.const 5))
                  (func (export "main") (result i32) (i32.const 6))
                  (func (export "é/*\\00*/\\\\") unreachable)
                  (func (export "puts@GLIBC") (call $absent)))
                """);
        Path main = here.write("main.c", """
                #include "2 awkward.h"
                #define CALL(f) (wasm_2_awkward_##f(instance, &value), printf("%d", value))
                static sinter_status fail(wasm_2_awkward_instance *instance) { return sinter_fail(instance ? "no" : ""); }
                int main(void) {
                    wasm_2_awkward_instance *instance;
                    int32_t value;
                    wasm_2_awkward_instantiate(&instance, NULL);
                    puts(sinter_last_trap()->message);
                    wasm_2_awkward_instantiate(&instance, &(wasm_2_awkward_imports){NULL, NULL, fail, 1, 2, 3});
                    CALL(a_b_2), CALL(a_b), CALL(a_b_3), CALL(instantiate_2), CALL(), CALL(main);
                    wasm_2_awkward________(instance);
                    puts(sinter_last_trap()->frames[0]);
                }
                """);

        assertThat(here.run(build("gcc -trigraphs", main, object)).succeeded().text())
                .isEqualTo("the import */ #error.\"??/\n%s$prefix is missing\n123456é/*\\x00*/\\\n");
    }

    @Test
    void runsTheExampleInTheManual() throws IOException {
        String manual = Files.readString(Workspace.ROOT.resolve("docs/compiling.md"));
        String[] pieces = manual.substring(manual.indexOf("```wat")).split("```\\w*\n", -1);

        Path host = build("gcc", here.write("main.c", pieces[3]), compile("lib", pieces[1]));

        assertThat(here.run(host).succeeded().text()).isEqualTo(pieces[5]);
    }

    @Test
    void doesNotLinkWithAStaleHeader() throws IOException {
        here.write("main.c", "#include \"m.h\"\nint main(void) { m_instance *m; return m_instantiate(&m, NULL); }\n");
        compile("m", "(module (func (export \"f\")))");
        here.run(HostTools.named("gcc"), "-c", "main.c").succeeded();
        compile("m", "(module (func (export \"g\")) (func (export \"f\") unreachable))");

        assertThat(here.run(HostTools.named("gcc"), "main.o", "m.o").errors())
                .contains("undefined reference to `sinter_image_m_");
    }

    @Test
    void writesBothFilesOrNeither() throws IOException {
        List<Object> compile = List.of("compile", "--emit=obj", here.assemble("app.wasm", "(module)"), "-o");
        Path object = here.file("app.o");
        Path own = here.write("app.h", "int mine;");

        Workspace.sinter(compile, object).refused("would replace", "app.h", "--header");
        Workspace.sinter(compile, object, "--header", here.file("absent/app.h")).refused("its folder does not exist");
        Workspace.sinter(compile, here.file("x.h")).refused("would both be");
        Workspace.sinter(compile, "-").refused("--header");
        Workspace.sinter(compile, "-", "--header=/dev/stdout").refused("would both be");
        Workspace.sinter(compile, "/dev/full", "--header", here.file("new.h")).refused("No space left");
        Path alias = Files.createSymbolicLink(here.file("alias"), here.folder());
        Workspace.sinter(compile, object, "--header", alias.resolve("app.o")).refused("would both be");
        assertThat(here.folder().toFile().list()).containsOnly("alias", "app.h", "app.wasm", "app.wasm.wat");

        Outcome outcome =
                Workspace.sinter(compile, object, "--header=-", "--prefix=Lib").succeeded();
        assertThat(outcome.text()).contains("Lib_instantiate(");
        assertThat(object).isNotEmptyFile();
        assertThat(own).hasContent("int mine;");
    }

    private Path compileResource(String name, String... flags) throws IOException {
        return compile(name, Files.readString(HOSTS.resolve(name + ".wat")), flags);
    }

    private Path compile(String name, String text, String... flags) throws IOException {
        Path object = here.file(name + ".o");
        Workspace.sinter("compile", "--emit=obj", here.assemble(name + ".wasm", text), "-o", object, List.of(flags))
                .succeeded();
        return object;
    }

    /** Any warning fails the test, the linker's too. */
    private Path build(String compiler, Object... inputs) throws IOException {
        List<String> words = new ArrayList<>(List.of(compiler.split(" ", -1)));
        words.set(0, HostTools.named(words.getFirst()));
        assertThat(here.run(words, HostTools.STRICT, "-I.", Workspace.words(inputs), "-o", "host")
                        .succeeded()
                        .errors())
                .isEmpty();
        return here.file("host");
    }
}
