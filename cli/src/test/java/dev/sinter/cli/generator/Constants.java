package dev.sinter.cli.generator;

import static dev.sinter.wasm.type.ValueType.*;

import java.util.List;

/** Constants near the edges where rules go wrong. A module has favourites, so that its constants meet each other. */
final class Constants {
    private static final int FAVOURITES = 3;
    private static final double[] FLOATS = {
        0,
        0.5,
        1,
        1.5,
        2,
        2.5,
        3,
        0.1,
        0.25,
        0x1p24,
        0x1p31,
        0x1p32,
        0x1p53,
        0x1p63,
        0x1p64,
        0x1p127,
        0x1p1023,
        Float.MIN_VALUE,
        Double.MIN_VALUE,
        Float.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private final Dice dice;
    private final long[] favourites = new long[FAVOURITES];

    Constants(Dice dice) {
        this.dice = dice;
        for (int i = 0; i < FAVOURITES; i++) {
            favourites[i] = edge();
        }
    }

    Snippet of(int type) {
        return switch (type) {
            case I32, I64 -> Snippet.constant(type, integer());
            case F32 -> Snippet.constant(type, dice.oneIn(12) ? 0x7fa0_0001 : Float.floatToRawIntBits((float) real()));
            case F64 -> Snippet.constant(type, dice.oneIn(12) ? 0x7ff4L << 48 | 1 : Double.doubleToRawLongBits(real()));
            default -> dice.oneIn(2) ? Snippet.constant(type, lanes()) : Snippet.vectorConstant(lanes(), lanes());
        };
    }

    long integer() {
        long base = dice.oneIn(2) ? favourites[dice.below(FAVOURITES)] : edge();
        return base + dice.detail(List.of(0, 0, 0, 0, 1, -1));
    }

    private long edge() {
        return switch (dice.below(12)) {
            case 0, 1, 2 -> dice.between(-1, 2);
            case 3, 4 -> dice.below(10);
            case 5 -> dice.among(7, 8, 16, 24, 31, 32, 63, 64);
            case 6 -> (1L << dice.among(7, 8, 15, 16, 31, 32, 63)) - dice.below(2);
            case 7 -> -1L << dice.among(1, 2, 7, 8, 15, 16, 31, 32, 63);
            case 8 -> 1L << dice.below(Long.SIZE >> dice.below(3));
            case 9 -> ((1L << dice.between(1, 16)) - 1) << dice.among(0, 0, 4, 8, 16, 24);
            case 10 -> dice.between(-130, 260);
            default -> dice.bits() >> dice.among(0, 32);
        };
    }

    private double real() {
        return FLOATS[dice.detail(FLOATS.length)] * dice.among(1, 1, -1);
    }

    private long lanes() {
        return switch (dice.below(6)) {
            case 0 -> (integer() & 0xff) * 0x0101_0101_0101_0101L;
            case 1 -> (integer() & 0xffff) * 0x0001_0001_0001_0001L;
            case 2 -> (integer() & 0xffff_ffffL) * 0x1_0000_0001L;
            case 3 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) real())) * 0x1_0000_0001L;
            case 4 -> Double.doubleToRawLongBits(real());
            default -> integer();
        };
    }
}
