package dev.sinter.link.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RelocatorTest {
    @Property(seed = "1", tries = 300)
    void aPaddedSiteReadsBackAsItsValue(@ForAll long value, @ForAll Encoding encoding) {
        byte[] site = new byte[encoding.paddedSize()];
        Relocator.writePadded(site, 0, encoding, value);
        ByteReader in = Slice.of(site).reader();
        switch (encoding) {
            case ULEB32 -> assertThat(in.u32()).isEqualTo((int) value);
            case SLEB32 -> assertThat(in.s32()).isEqualTo((int) value);
            case FIXED32 -> assertThat(in.fixed32()).isEqualTo((int) value);
            case ULEB64 -> assertThat(in.u64()).isEqualTo(value);
            case SLEB64 -> assertThat(in.s64()).isEqualTo(value);
            case FIXED64 -> assertThat(in.fixed64()).isEqualTo(value);
        }
        assertThat(in.hasMore()).isFalse();
    }

    @Test
    void aBlockTypeIsSignedAndTheTypeOfAnIndirectCallIsNot() {
        assertThat(compact(Opcode.BLOCK, RelocationType.TYPE_INDEX_LEB, 64)).containsExactly(0x02, 0xc0, 0x00, 0x0b);
        assertThat(compact(Opcode.CALL_INDIRECT, RelocationType.TYPE_INDEX_LEB, 64))
                .containsExactly(0x11, 0x40, 0x0b);
    }

    @Test
    void anAddressInTheUpperHalfIsANegativeConstant() {
        assertThat(compact(Opcode.I32_CONST, RelocationType.MEMORY_ADDR_SLEB, 0))
                .containsExactly(0x41, 0x7f, 0x0b);
    }

    /** An instruction with a placeholder of two bytes, then {@code end}. Data symbol 0 has the highest address. */
    private static byte[] compact(Opcode opcode, RelocationType type, int target) {
        Relocations relocations = new Relocations(1);
        relocations.add(1, type, target, 0);
        Code code = new Code(Slice.of(new byte[] {(byte) opcode.code(), (byte) 0x80, 0, 0x0b}), relocations);
        return new Relocator(new Addresses(new long[] {0xffff_ffffL}, new int[0], 1, 0))
                .apply(code)
                .bytes()
                .toArray();
    }
}
