package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is wrong with an input, the user gets a message that names it, status 1, and the old output. */
class BadInputTest {
    private static final String OLD_OUTPUT = "the last good build";
    private static final String SOURCE = """
            static int count = 3;
            const char *names[] = {"one", "two"};
            int (*volatile hook)(int);
            static int twice(int x) { return 2 * x; }
            __attribute__((constructor)) static void prepare(void) { hook = twice; }
            __attribute__((export_name("get"))) int get(int i) { while (i--) count += hook(*names[i & 1]); return count; }
            """;

    private Workspace here;
    private Path output;

    @BeforeEach
    void enter(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        output = here.write("out.wasm", OLD_OUTPUT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"link", "opt"})
    void unreadableFiles(String command) throws IOException {
        run(command, here.file("absent.o")).refused("absent.o", "no such file");
        run(command, Files.createDirectory(here.file("folder.o"))).refused("folder.o", "directory");
        assertThat(output).hasContent(OLD_OUTPUT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"link", "opt"})
    void filesThatAreNotWebAssembly(String command) throws IOException {
        run(command, here.write("empty.o", "")).refused("empty.o");
        run(command, here.write("text.wasm", "(module)\n")).refused("text.wasm");
        run(command, here.compile("host.c", SOURCE, "--target=x86_64-linux-gnu", "-w"))
                .refused("host.o", "ELF");
        assertThat(output).hasContent(OLD_OUTPUT);
    }

    @Test
    void objectsAndModulesAreNotTakenForEachOther() throws IOException {
        run("opt", object()).refused("main.o", "object file", "sinter link");
        run("link", module()).refused("main.wasm", "object file");
    }

    @Test
    void aDamagedMemberIsNamedWithItsArchiveAndOffset() throws IOException {
        byte[] whole = Files.readAllBytes(object());
        here.write("cut.o", Arrays.copyOf(whole, whole.length - 9));
        here.run(Toolchain.llvm("llvm-ar"), "rcS", "libcut.a", "cut.o").succeeded();

        run("link", "--whole-archive", here.file("libcut.a")).refused("libcut.a(cut.o)", "at offset 0x");
    }

    @Test
    void anInvalidBodyIsRefusedAtEveryLevel() throws IOException {
        here.write("invalid.wat", "(module (func (result i32) i64.const 1))");
        here.run(Tools.peer("wat2wasm"), "--no-check", "invalid.wat").succeeded();

        run("opt", here.file("invalid.wasm"), "-O0").refused("invalid.wasm", "at offset 0x", "i32", "i64");
        run("opt", here.file("invalid.wasm"), "-O2").refused("invalid.wasm", "at offset 0x", "i32", "i64");
    }

    @Test
    void everyDamageToAnObjectIsHandled() throws IOException {
        damage(object(), "link", "-O0");
        damage(object(), "link", "-O2");
    }

    @Test
    void everyDamageToAnArchiveIsHandled() throws IOException {
        here.run(Toolchain.llvm("llvm-ar"), "rcs", "libmain.a", object()).succeeded();

        damage(here.file("libmain.a"), "link", "--export=get");
    }

    @Test
    void everyDamageToAModuleIsHandled() throws IOException {
        damage(module(), "opt", "-O2");
    }

    /** Cuts the file short at each byte, and changes each byte. Some of that is harmless; none may crash Sinter. */
    private void damage(Path file, String command, String flag) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(1);
        int refusals = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            for (byte[] damaged : List.of(Arrays.copyOf(whole, at), changed)) {
                Files.writeString(output, OLD_OUTPUT);
                Outcome outcome = run(command, here.write("damaged", damaged), flag);
                assertThat(outcome.status())
                        .as("damage at %d: %s", at, outcome.errors())
                        .isIn(Main.SUCCESS, Main.BAD_INPUT);
                if (outcome.status() == Main.BAD_INPUT) {
                    refusals++;
                    assertThat(output).hasContent(OLD_OUTPUT);
                }
            }
        }
        assertThat(refusals).isGreaterThan(whole.length);
    }

    private Path object() throws IOException {
        return here.compile("main.c", SOURCE);
    }

    private Path module() throws IOException {
        here.run(Toolchain.wasmLd("19"), "--no-entry", object(), "-o", "main.wasm")
                .succeeded();
        return here.file("main.wasm");
    }

    private Outcome run(String command, Object... arguments) {
        List<String> entry = command.equals("link") ? List.of("--no-entry") : List.of();
        return Workspace.sinter(command, List.of(arguments), entry, "-o", output);
    }
}
