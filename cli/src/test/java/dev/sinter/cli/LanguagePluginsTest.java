package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code c-formats} and {@code cpp-constructors} remove what they should, and no program prints anything else for it. */
class LanguagePluginsTest {
    private static final String CPP_HEADERS = """
            #include <cstdio>
            #include <cstdlib>
            #define KEPT __attribute__((noinline))
            """;

    @TempDir
    Path folder;

    /** Returns the names of the functions that the link with the plugins has, after checking that it prints the same. */
    private String namesAfterLink(String file, String source, String... flags) throws IOException {
        Workspace here = new Workspace(folder);
        Path object = here.compile(
                file,
                source,
                Workspace.words("-w", "-fno-exceptions", List.of(flags)).toArray());
        List<?> inputs = List.of(object, "-lc++", "-lc++abi");
        Toolchain.linkCommand(inputs, "-O0", List.of(), here.file("plain.wasm")).succeeded();
        Toolchain.linkCommand(inputs, "-O2", List.of("inline"), here.file("small.wasm"))
                .succeeded();
        assertThat(here.execute("small.wasm")).isNotEmpty().isEqualTo(here.execute("plain.wasm"));
        return here.run(Tools.peer("wasm-objdump"), "-xj", "function", "small.wasm")
                .text();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            printf("%d %5s %%f 100%% fine", n, "a")                     | frexp strerror wctomb |
            printf(n ? "%x%c" : "%#o%u", n, 65)                         | frexp strerror        |
            say("%-8.3lld,%zu %p", 7LL, sizeof n, 0)                    | frexp                 |
            printf("%2$s %1$*3$d", n, "b", 4)                           | frexp                 |
            say("%'+08.2f", 1.5)                                        | strerror wctomb       | frexp
            printf("%%%G", 1e-9)                                        | strerror              | frexp
            printf("%ls %lc", L"wide", L'c')                            | frexp                 | wctomb
            printf("%S", L"wide")                                       | frexp                 | wctomb
            printf("%m")                                                | frexp                 | strerror
            char f[] = "%d"; f[n] = 'g'; printf(f, 2.5)                 |                       | frexp
            static char *fs[] = {"%d", "%e"}; printf(fs[n], 2.5)        |                       | frexp
            int (*volatile p)(const char *, ...) = printf; p("%a", 2.5) |                       | frexp
            sscanf("12 ff", "%d %x", &n, &n); printf("%d", n)           | __floatscan mbrtowc   | __intscan
            char s[9]; sscanf("a% 2.5", "%[a%]%f", s, &x); say("%g", x) | __intscan             | __floatscan
            char *s; sscanf("word", "%ms", &s); puts(s)                 | __floatscan __intscan |
            wchar_t s[9]; sscanf("word", "%S", s); printf("%d", s[1])   | __floatscan           | mbrtowc
            """)
    void onlyUnusedConversionsGo(String statements, String gone, String kept) throws IOException {
        String source = """
                #include <stdarg.h>
                #include <stdio.h>
                #include <wchar.h>
                __attribute__((noinline)) void say(const char *format, ...) {
                  va_list list;
                  va_start(list, format);
                  vfprintf(stdout, format, list);
                }
                int main(int n, char **words) { float x; @; }
                """.replace("@", statements);

        check(namesAfterLink("app.c", source, statements.length() % 2 == 0 ? "-flto" : "-O2"), gone, kept);
    }

    private static void check(String names, String gone, String kept) {
        Stream.ofNullable(gone)
                .flatMap(list -> Stream.of(list.split(" ")))
                .forEach(name -> assertThat(names).doesNotContain("<" + name));
        Stream.ofNullable(kept)
                .flatMap(list -> Stream.of(list.split(" ")))
                .forEach(name -> assertThat(names).contains("<" + name));
    }

    static Stream<Arguments> constructors() throws IOException {
        return Stream.of(Files.readString(Workspace.RESOURCES.resolve("plugins/constructors.cases"))
                        .substring(4)
                        .split("\n=== "))
                .flatMap(text -> Stream.of("-O0", "-O2", "-flto")
                        .map(flag -> Arguments.of(
                                text.lines().findFirst().orElseThrow(), flag, text.substring(text.indexOf('\n')))));
    }

    /** In each case, the functions whose names start with {@code early} must go, and those with {@code late} must stay. */
    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("constructors")
    void constructorsRunEarlyIfTheyCan(String title, String flag, String source) throws IOException {
        String names = namesAfterLink("app.cpp", CPP_HEADERS + source, flag);

        check(names, "early", source.contains("late(") ? "late" : null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --export=config  | words[e.config.value / 4] = 21; e._initialize()
            --export=pointer | words[words[e.pointer.value / 4] / 4] = 21; e._initialize()
            --export=set_up  | e.set_up(21)
            """)
    void constructorsSeeWhatIsSetBeforeThem(String export, String script) throws IOException {
        Workspace here = new Workspace(folder);
        Path object = here.compile("app.cpp", """
                volatile int config = 1, *pointer = &config;
                int derived = 2 * config;
                extern "C" void _initialize();
                extern "C" void set_up(int value) { config = value; _initialize(); }
                extern "C" int get() { return derived; }
                """);
        List<List<?>> arguments = List.of(List.of(object, export, "--export=get"), Toolchain.runtime("reactor"));
        Toolchain.link(arguments, "-O2", List.of(), here.file("app.wasm")).succeeded();
        here.write("host.cjs", """
                const e = new WebAssembly.Instance(new WebAssembly.Module(require("fs").readFileSync("app.wasm"))).exports;
                const words = new Int32Array(e.memory.buffer);
                %s;
                console.log(e.get());
                """.formatted(script));

        assertThat(here.run(Tools.peer("node"), "host.cjs").succeeded().text()).isEqualTo("42\n");
    }

    @Test
    void aLargeBlockIsLeftToTheHeap() throws IOException {
        Workspace here = new Workspace(folder);
        Path object = here.compile("app.cpp", """
                #include <cstdio>
                extern char __heap_base;
                char *block = new char[800000]();
                int main() { printf("%d", block > &__heap_base); }
                """, "-fno-exceptions");
        for (String memory : List.of("--initial-memory=1179648", "--initial-heap=0")) {
            Toolchain.linkCommand(List.of(object, "-lc++", "-lc++abi", memory), "-O2", List.of(), here.file("app.wasm"))
                    .succeeded();
            assertThat(here.execute("app.wasm")).isEqualTo("1");
        }
    }
}
