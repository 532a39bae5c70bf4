package dev.sinter.link.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.PluginChoices;
import dev.sinter.link.options.LinkOptions.Action;
import dev.sinter.link.options.LinkOptions.Input;
import dev.sinter.link.options.LinkOptions.Loading;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkArgumentsTest {
    @TempDir
    private Path folder;

    private static LinkOptions parse(String line) {
        return LinkArguments.parse(line.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --export f                        | --export=f
            -export f                         | --export=f
            -e f                              | --entry=f
            -entry=f                          | --entry=f
            --no-entry --no-entry -ef         | --entry=f
            -uf                               | --undefined f
            -mwasm64                          | -m wasm64
            -O3 -O s                          | -Os
            -zstack-size=0x100                | -z stack-size=256
            -Ldir -lc                         | -L dir --library=c
            -whole-archive b.a                | --whole-archive b.a
            --import-memory                   | --import-memory=env,memory
            -s -S                             | --strip-all
            --gc-sections --no-gc-sections    | --no-gc-sections
            -z muldefs                        | --allow-multiple-definition
            --allow-undefined                 | --import-undefined --unresolved-symbols=ignore-all
            -flavor wasm --build-id=none      | --gc-sections
            -mllvm -x -mllvm=-y --lto-O2      | --gc-sections
            -lto-CGO3 --color-diagnostics     | --gc-sections
            """)
    void spellingsMeanTheSame(String one, String other) {
        assertThat(parse("a.o " + one))
                .usingRecursiveComparison()
                .ignoringFields("steps.mergingFlag")
                .isEqualTo(parse("a.o " + other));
    }

    @Test
    void keepsInputsInOrderWithTheirLoading() {
        assertThat(parse("a.o --whole-archive -lx --no-whole-archive --start-lib b.o --end-lib c.a")
                        .inputs()
                        .files())
                .containsExactly(
                        new Input("a.o", false, Loading.USUAL),
                        new Input("x", true, Loading.ALWAYS),
                        new Input("b.o", false, Loading.WHEN_NEEDED),
                        new Input("c.a", false, Loading.USUAL));
    }

    @Test
    void carriesTheOptimisersFlags() {
        assertThat(parse("a.o -O1 -Oz --threads=3 --skip-pass=a --skip-pass b --verify-ir")
                        .optimisation())
                .isEqualTo(new LinkOptions.Optimisation(
                        'z',
                        true,
                        3,
                        List.of(),
                        false,
                        List.of(),
                        List.of("a", "b"),
                        true,
                        false,
                        PluginChoices.NONE,
                        List.of()));
    }

    @Test
    void helpAndVersionNeedNoInputs() {
        assertThat(parse("--help").action()).isEqualTo(Action.PRINT_HELP);
        assertThat(parse("-v").action()).isEqualTo(Action.PRINT_VERSION);
        assertThat(parse("-v a.o").action()).isEqualTo(Action.PRINT_VERSION_AND_LINK);
        assertThat(LinkArguments.help()).contains("-e, --entry=SYMBOL", "--import-memory[=MODULE,NAME]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.o -r --gc-sections              | -r and --gc-sections conflict
            a.o --lto-emit-asm                | --lto-emit-asm is not supported
            a.o -q --compress-relocations     | -q and --compress-relocations conflict
            a.o -shared --export-table        | -shared and --export-table conflict
            a.o -pie -shared                  | conflict
            a.o --build-id=0x123              | pairs of hexadecimal digits
            a.o --strip-al                    | did you mean --strip-all?
            a.o --map=x                       | did you mean --Map?
            a.o --frobnicate                  | unknown argument: --frobnicate
            a.o --                            | unknown argument: --
            a.o -o                            | -o needs a value
            a.o --strip-all=yes               | --strip-all takes no value
            a.o -O4                           | invalid value for -O
            a.o -m elf_x86_64                 | one of wasm32, wasm64
            a.o --threads=0                   | a number from 1
            a.o --max-memory=1M               | a whole number
            a.o --max-memory=1000             | a multiple of 65536
            a.o -z stack-size=-16             | not negative
            a.o --end-lib                     | stray --end-lib
            a.o --import-table --export-table | conflict
            --no-entry                        | no input files
            @missing.rsp                      | cannot read missing.rsp: no such file
            """)
    void refuses(String line, String message) {
        assertThatThrownBy(() -> parse(line)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    private String responseFile(String name, String content) throws IOException {
        return "@" + Files.writeString(folder.resolve(name), content);
    }

    @Test
    void readsResponseFilesAsUsersSaveThem() throws IOException {
        String inner = responseFile("inner file.rsp", "\uFEFF'é b.o'\r\n\r\n");
        String outer = responseFile("outer.rsp", "a\\ b.o\t\"" + inner + "\"\r\n\"c\\\"d\".o x'y z'");
        assertThat(ResponseFiles.expand(List.of("first", outer, "last")))
                .containsExactly("first", "a b.o", "é b.o", "c\"d.o", "xy z", "last");
    }

    @Test
    void readsWindowsQuoting() throws IOException {
        String file = responseFile("w.rsp", "C:\\lib\\a.o \"C:\\my dir\\\\\" it's a\\\"b \"c\"\"d\"");
        assertThat(ResponseFiles.expand(List.of("--rsp-quoting=windows", file)))
                .containsExactly("--rsp-quoting=windows", "C:\\lib\\a.o", "C:\\my dir\\", "it's", "a\"b", "c\"d");
    }

    @Test
    void refusesResponseFilesThatCannotBeMeant() throws IOException {
        String endless = responseFile("self.rsp", "'@" + folder.resolve("self.rsp") + "'");
        assertThatThrownBy(() -> LinkArguments.parse(endless)).hasMessageContaining("includes itself");
        String multiplying = responseFile("0.rsp", "a.o");
        for (int depth = 1; depth < 20; depth++) {
            multiplying = responseFile(depth + ".rsp", ("'" + multiplying + "' ").repeat(10));
        }
        List<String> words = List.of(multiplying);
        assertThatThrownBy(() -> LinkArguments.parse(words)).hasMessageContaining("again and again");
        String unclosed = responseFile("open.rsp", "a.o\n\"b.o\nc.o");
        assertThatThrownBy(() -> LinkArguments.parse(unclosed)).hasMessageContaining("open.rsp:2: a quotation mark");
        Path wide = Files.writeString(folder.resolve("wide.rsp"), "a.o", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> LinkArguments.parse("@" + wide)).hasMessageContaining("is not UTF-8 text");
    }
}
