package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.api.Level;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    private static final String MODULE = """
            (module
              (import "env" "f" (func $f (param i32) (result i32)))
              (memory (export "memory") 1 2)
              (memory i64 1 1 shared)
              (table (export "table") 1 5 externref)
              (global (export "global") (mut f64) (f64.const 1.5))
              (data (i32.const 0) "%s")
              (func $peek (param i32) (result i32) (i32.load8_u (local.get 0)))
              (func $get (export "get") (param i32) (result i32) (call $f (call $peek (local.get 0)))))
            """;

    private static final Imports IMPORTS = new Imports().function("env", "f", IntUnaryOperator.class, x -> x);

    private final byte[] star = Modules.assemble(MODULE.formatted("*"));

    @TempDir
    Path folder;

    private Object run(byte[] bytes, CompileOptions options) {
        try (CompiledModule module = CompiledModule.compile(bytes, options.withCache(folder));
                Instance instance = module.instantiate(IMPORTS)) {
            assertThat(module.exports())
                    .hasToString(
                            "{memory=memory 1 2, table=table 1 5 externref, global=global (mut f64), get=func [i32] -> [i32]}");
            assertThat(instance.global("global").get()).isEqualTo(1.5);
            assertThat(assertTraps(TrapException.Kind.MEMORY_BOUNDS, () -> result(instance, "get", -1))
                            .wasmStack())
                    .containsExactly("peek", "get");
            return result(instance, "get", 0);
        }
    }

    private List<Path> entries() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    /** An entry is never written in place, so its file's number tells whether it was replaced. */
    private boolean recompiles(Path entry) throws IOException {
        Object before = Files.getAttribute(entry, "unix:ino");
        assertThat(run(star, CompileOptions.DEFAULT)).isEqualTo(42);
        return !Files.getAttribute(entry, "unix:ino").equals(before);
    }

    private Path fill() throws IOException {
        assertThat(run(star, CompileOptions.DEFAULT)).isEqualTo(42);
        assertThat(entries()).hasSize(1);
        return entries().getFirst();
    }

    @Test
    void aSoundEntryIsUsed() throws IOException {
        assertThat(recompiles(fill())).isFalse();
    }

    @Test
    void theKeyHasAllThatShapesTheCode() throws IOException {
        fill();
        run(star, CompileOptions.DEFAULT.withThreads(1));
        assertThat(entries()).hasSize(1);
        run(star, CompileOptions.DEFAULT.withLevel(Level.O1));
        run(star, CompileOptions.DEFAULT.withExplicitBounds(true));
        run(star, CompileOptions.DEFAULT.withInterruptible(true));
        assertThat(run(Modules.assemble(MODULE.formatted("+")), CompileOptions.DEFAULT))
                .isEqualTo(43);
        assertThat(entries()).hasSize(5);
    }

    @Test
    void aDamagedEntryIsReplaced() throws IOException {
        Path entry = fill();
        byte[] sound = Files.readAllBytes(entry);
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(sound.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(entry, round % 2 == 0 ? damaged : Arrays.copyOf(sound, sound.length * (round / 2) / 10));
            assertThat(recompiles(entry)).isTrue();
            assertThat(entry).hasBinaryContent(sound);
        }
    }

    @Test
    void anotherModulesEntryIsReplaced() throws IOException {
        Path entry = fill();
        run(Modules.assemble(MODULE.formatted("+")), CompileOptions.DEFAULT);
        Path other =
                entries().stream().filter(file -> !file.equals(entry)).findAny().orElseThrow();
        Files.write(entry, Files.readAllBytes(other));
        assertThat(recompiles(entry)).isTrue();
    }

    @Test
    void anEntryThatOthersMayWriteIsReplaced() throws IOException {
        Path entry = fill();
        Files.setPosixFilePermissions(entry, PosixFilePermissions.fromString("rw-rw-rw-"));
        assertThat(recompiles(entry)).isTrue();
    }

    @Test
    void aFolderThatCannotBeWrittenIsReported() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        assertThatThrownBy(() -> CompiledModule.compile(star, CompileOptions.DEFAULT.withCache(file)))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("cannot write to the cache in " + file);
    }
}
