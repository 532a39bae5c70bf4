package dev.sinter.wasm.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.function.ToLongFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class Leb128Test {
    enum Kind {
        U32(32, false, in -> Integer.toUnsignedLong(in.u32())),
        S32(32, true, ByteReader::s32),
        S33(33, true, ByteReader::s33),
        U64(64, false, ByteReader::u64),
        S64(64, true, ByteReader::s64);

        private final int bits;
        private final boolean signed;

        @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
        private final ToLongFunction<ByteReader> read;

        Kind(int bits, boolean signed, ToLongFunction<ByteReader> read) {
            this.bits = bits;
            this.signed = signed;
            this.read = read;
        }
    }

    /** Numbers of every length, and so on both sides of each step in the encoding's length. */
    @Provide
    Arbitrary<Long> numbers() {
        return Combinators.combine(Arbitraries.longs(), Arbitraries.integers().between(0, 63))
                .as((bits, shift) -> bits >> shift);
    }

    /** Up to eleven bytes, of which only the last ends a number. */
    @Provide
    Arbitrary<byte[]> encodings() {
        Arbitrary<Integer> digit =
                Arbitraries.oneOf(Arbitraries.integers().between(0, 0x7f), Arbitraries.of(0, 1, 0x0f, 0x70, 0x7f));
        return digit.list().ofMinSize(1).ofMaxSize(11).map(digits -> {
            byte[] bytes = new byte[digits.size()];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (digits.get(i) | (i < bytes.length - 1 ? 0x80 : 0));
            }
            return bytes;
        });
    }

    @Property(seed = "1")
    void signedNumbersAreWrittenShortest(@ForAll("numbers") long value) {
        ByteWriter out = new ByteWriter(0);
        out.signed(value);

        assertThat(decode(out.toArray(), true)).isEqualTo(BigInteger.valueOf(value));
        assertThat(out.size())
                .isEqualTo(ByteWriter.signedSize(value))
                .isEqualTo(Math.ceilDiv(BigInteger.valueOf(value).bitLength() + 1, 7));
    }

    @Property(seed = "2")
    void unsignedNumbersAreWrittenShortest(@ForAll("numbers") long value) {
        BigInteger exact = new BigInteger(Long.toUnsignedString(value));
        ByteWriter out = new ByteWriter(0);
        out.u64(value);

        assertThat(decode(out.toArray(), false)).isEqualTo(exact);
        assertThat(out.size())
                .isEqualTo(ByteWriter.unsignedSize(value))
                .isEqualTo(Math.max(1, Math.ceilDiv(exact.bitLength(), 7)));
    }

    @Property(seed = "3", tries = 5_000)
    void anEncodingIsReadExactlyIfItFits(@ForAll("encodings") byte[] bytes, @ForAll Kind kind) {
        BigInteger exact = decode(bytes, kind.signed);
        ByteReader in = Slice.of(bytes).reader();

        if (bytes.length <= Math.ceilDiv(kind.bits, 7) && exact.bitLength() + (kind.signed ? 1 : 0) <= kind.bits) {
            assertThat(kind.read.applyAsLong(in)).isEqualTo(exact.longValue());
            assertThat(in.hasMore()).isFalse();
        } else {
            assertThatThrownBy(() -> kind.read.applyAsLong(in)).isInstanceOf(InputException.class);
        }
    }

    @Property(seed = "4")
    void aNumberMayNotRunPastItsSlice(@ForAll("encodings") byte[] bytes, @ForAll Kind kind) {
        ByteReader in = new Slice(Source.generated(bytes), 0, bytes.length - 1).reader();

        assertThatThrownBy(() -> kind.read.applyAsLong(in)).isInstanceOf(InputException.class);
    }

    private static BigInteger decode(byte[] bytes, boolean signed) {
        BigInteger value = BigInteger.ZERO;
        for (int i = bytes.length - 1; i >= 0; i--) {
            value = value.shiftLeft(7).add(BigInteger.valueOf(bytes[i] & 0x7f));
        }
        int width = 7 * bytes.length;
        return signed && value.testBit(width - 1) ? value.subtract(BigInteger.ONE.shiftLeft(width)) : value;
    }
}
