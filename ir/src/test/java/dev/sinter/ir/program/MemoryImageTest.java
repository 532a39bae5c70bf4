package dev.sinter.ir.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryImageTest {
    private static List<DataSegment> segmentsOf(MemoryImage image) {
        Program program = new Program();
        MemoryType memory = new MemoryType(new Limits(100, OptionalLong.empty(), false, false));
        program.memories().add(new Entity<>(null, memory, null, null));
        image.addSegments(program, 0);
        return program.dataSegments();
    }

    private static byte[] apply(List<DataSegment> segments, int size) {
        byte[] memory = new byte[size];
        for (DataSegment segment : segments) {
            InstructionReader offset = new InstructionReader(((SegmentMode.Active) segment.mode()).offset());
            offset.next();
            System.arraycopy(
                    segment.bytes().toArray(),
                    0,
                    memory,
                    (int) offset.bits(),
                    segment.bytes().length());
        }
        return memory;
    }

    @Test
    void segmentsGiveWhatOverlappingWritesDid() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            MemoryImage image = new MemoryImage();
            byte[] expected = new byte[400];
            for (int writes = random.nextInt(12); writes > 0; writes--) {
                byte[] bytes = new byte[random.nextInt(60)];
                for (int at = random.nextInt(8); at < bytes.length; at += 1 + random.nextInt(12)) {
                    bytes[at] = (byte) random.nextInt();
                }
                int address = random.nextInt(expected.length - bytes.length);
                System.arraycopy(bytes, 0, expected, address, bytes.length);
                image.write(address, Slice.of(bytes), null);
            }
            assertThat(apply(segmentsOf(image), expected.length))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void sparseDataSplitsOnlyAtItsLongestGaps() {
        byte[] sparse = new byte[4_000_000];
        for (int at = 0; at < sparse.length; at += at % 100_000 == 0 ? 50_000 : 10) {
            sparse[at] = 1;
        }
        MemoryImage image = new MemoryImage();
        image.write(0, Slice.of(sparse), null);
        List<DataSegment> segments = segmentsOf(image);
        assertThat(segments).hasSize(41);
        assertThat(Arrays.mismatch(apply(segments, sparse.length), sparse)).isEqualTo(-1);
    }
}
