package dev.sinter.ir.eval;

/** The bits of a value: all 128 of a vector, or a scalar's in {@code low}, sign-extended if there are 32. */
public record Vector(long low, long high) {
    public static final int BITS = 128;
    public static final Vector ZERO = new Vector(0, 0);

    public static Vector scalar(long bits) {
        return new Vector(bits, 0);
    }

    /** A lane that is {@code width} bits wide, sign-extended. */
    public long lane(int width, int index) {
        int start = width * index;
        long half = start < Long.SIZE ? low : high;
        return half << (Long.SIZE - width - start % Long.SIZE) >> (Long.SIZE - width);
    }

    public long unsignedLane(int width, int index) {
        return lane(width, index) & mask(width);
    }

    /** This vector with the low {@code width} bits of {@code value} in one lane. */
    public Vector withLane(int width, int index, long value) {
        int start = width * index;
        long changed = ((lane(width, index) ^ value) & mask(width)) << (start % Long.SIZE);
        return start < Long.SIZE ? new Vector(low ^ changed, high) : new Vector(low, high ^ changed);
    }

    private static long mask(int width) {
        return -1L >>> (Long.SIZE - width);
    }
}
