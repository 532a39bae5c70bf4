package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Native code copies and fills as Java does, for every length that has a way of its own and every kind of overlap. */
class NativeBulkMemoryTest {
    private static final int BYTES = 65_536;
    private static final int[] DISTANCES = {0, 1, 7, 16, 31, 32, 33, 127, 128, 129, 300, 10_000};

    @Test
    void copiesAndFillsTouchTheirBytesAlone(@TempDir Path folder) throws IOException {
        Path file = new Workspace(folder).assemble("bulk.wasm", """
                (module (memory (export "memory") 1)
                  (func (export "copy") (param i32 i32 i32) (memory.copy (local.get 0) (local.get 1) (local.get 2)))
                  (func (export "fill") (param i32 i32 i32) (memory.fill (local.get 0) (local.get 1) (local.get 2))))
                """);
        SplittableRandom random = new SplittableRandom(1);
        byte[] noise = new byte[BYTES];
        random.nextBytes(noise);
        try (CompiledModule module = CompiledModule.compile(file);
                Instance instance = module.instantiate(new Imports())) {
            MemorySegment memory = instance.memory("memory").segment();
            byte[] expected = new byte[BYTES];
            for (int count = 0; count < 20_000; count += count < 600 ? 1 : random.nextInt(1, 2000)) {
                for (int distance : DISTANCES) {
                    // At either end of the memory, a byte too many would fault.
                    int room = BYTES - count - distance;
                    int low = new int[] {0, room, random.nextInt(room)}[random.nextInt(3)];
                    boolean isUpwards = random.nextBoolean();
                    int target = isUpwards ? low + distance : low;
                    int source = isUpwards ? low : low + distance;
                    System.arraycopy(noise, 0, expected, 0, BYTES);
                    memory.copyFrom(MemorySegment.ofArray(noise));

                    instance.function("copy").call(target, source, count);
                    System.arraycopy(expected, source, expected, target, count);
                    assertThat(memory.mismatch(MemorySegment.ofArray(expected)))
                            .as("copy %d %d %d", target, source, count)
                            .isEqualTo(-1);

                    int value = random.nextInt();
                    instance.function("fill").call(source, value, count);
                    Arrays.fill(expected, source, source + count, (byte) value);
                    assertThat(memory.mismatch(MemorySegment.ofArray(expected)))
                            .as("fill %d %d", source, count)
                            .isEqualTo(-1);
                }
            }
        }
    }
}
