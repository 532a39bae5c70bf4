package dev.sinter.cli.llvm;

import java.util.Random;

/** A type of the generated LLVM programs: an integer or float, or a vector of so many lanes of one. */
record LlvmType(boolean isFloat, int bits, int lanes) {
    private static final int[] COMMON_WIDTHS = {8, 16, 32, 64};
    private static final int[] ODD_WIDTHS = {
        1, 1, 2, 3, 5, 7, 9, 15, 24, 31, 33, 48, 63, 65, 96, 127, 128, 128, 129, 192, 256
    };
    private static final int[] LANES = {1, 2, 2, 3, 4, 4, 4, 8, 8, 16, 32};

    static LlvmType random(Random random) {
        int lanes = random.nextInt(5) < 2 ? LANES[random.nextInt(LANES.length)] : 0;
        return random.nextInt(4) == 0 ? floats(random, lanes) : integers(random, lanes);
    }

    static LlvmType floats(Random random, int lanes) {
        return new LlvmType(true, lanes == 0 && random.nextInt(4) == 0 ? 128 : 32 << random.nextInt(2), lanes);
    }

    static LlvmType integers(Random random, int lanes) {
        if (lanes > 0 && random.nextInt(8) == 0) {
            return new LlvmType(false, 1, lanes);
        }
        int[] widths = lanes == 0 && random.nextBoolean() ? ODD_WIDTHS : COMMON_WIDTHS;
        return new LlvmType(false, widths[random.nextInt(widths.length)], lanes);
    }

    LlvmType scalar() {
        return withLanes(0);
    }

    LlvmType withLanes(int count) {
        return new LlvmType(isFloat, bits, count);
    }

    LlvmType asIntegers(int width) {
        return new LlvmType(false, width, lanes);
    }

    int totalBits() {
        return bits * Math.max(lanes, 1);
    }

    /** How the names of intrinsics spell it. */
    String suffix() {
        return (lanes > 0 ? "v" + lanes : "") + (isFloat ? "f" : "i") + bits;
    }

    /** A constant that has this in every lane. */
    String all(Object scalar) {
        return lanes == 0 ? scalar.toString() : "splat (" + scalar() + " " + scalar + ")";
    }

    /** A float constant, for a value that a float holds exactly. */
    String real(double value) {
        if (bits < 128) {
            return all("0x%016X".formatted(Double.doubleToRawLongBits(value)));
        }
        long exponent = Double.isNaN(value) ? 0x7fff : value == 0 ? 0 : Math.getExponent(value) + 16383;
        long fraction = Double.doubleToRawLongBits(value) << 12 >>> 16;
        return "0xL%016X%016X".formatted(0, (value < 0 ? Long.MIN_VALUE : 0) | exponent << 48 | fraction);
    }

    @Override
    public String toString() {
        String scalar = !isFloat ? "i" + bits : bits == 32 ? "float" : bits == 64 ? "double" : "fp128";
        return lanes == 0 ? scalar : "<" + lanes + " x " + scalar + ">";
    }
}
