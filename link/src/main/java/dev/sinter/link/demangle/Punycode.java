package dev.sinter.link.demangle;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Decodes Punycode (RFC 3492) as Rust writes it, with an underscore for the hyphen. */
final class Punycode {
    private static final int BASE = 36;
    private static final int LEAST_THRESHOLD = 1;
    private static final int GREATEST_THRESHOLD = 26;
    private static final int SKEW = 38;
    private static final int FIRST_DAMPING = 700;
    private static final int FIRST_BIAS = 72;
    private static final int FIRST_CODE_POINT = 0x80;

    /** Insertions take quadratic time, so identifiers far longer than any real one are refused. */
    private static final int MAX_LENGTH = 4_096;

    private Punycode() {}

    static String decode(String encoded) {
        Unreadable.unless(encoded.length() <= MAX_LENGTH);
        int delimiter = encoded.lastIndexOf('_');
        IntArrayList points = new IntArrayList();
        for (int i = 0; i < delimiter; i++) {
            points.add(encoded.charAt(i));
        }
        Cursor in = new Cursor(encoded.substring(delimiter + 1));
        long point = FIRST_CODE_POINT;
        long place = 0;
        int bias = FIRST_BIAS;
        for (int damping = FIRST_DAMPING; in.hasMore(); damping = 2) {
            long delta = readDelta(in, bias);
            int slots = points.size() + 1;
            bias = adapt(delta / damping, slots);
            point += (place + delta) / slots;
            place = (place + delta) % slots;
            boolean isSurrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
            Unreadable.unless(point <= Character.MAX_CODE_POINT && !isSurrogate);
            points.add((int) place++, (int) point);
        }
        return new String(points.elements(), 0, points.size());
    }

    private static long readDelta(Cursor in, int bias) {
        long delta = 0;
        long weight = 1;
        for (int k = BASE; ; k += BASE) {
            char c = in.next();
            Unreadable.unless((Cursor.isLower(c) || Cursor.isDigit(c)) && weight <= Integer.MAX_VALUE);
            int digit = Cursor.isLower(c) ? c - 'a' : c - '0' + GREATEST_THRESHOLD;
            int threshold = Math.clamp((long) k - bias, LEAST_THRESHOLD, GREATEST_THRESHOLD);
            delta += digit * weight;
            if (digit < threshold) {
                return delta;
            }
            weight *= BASE - threshold;
        }
    }

    private static int adapt(long dampedDelta, int slots) {
        long rest = dampedDelta + dampedDelta / slots;
        int k = 0;
        for (; rest > (BASE - LEAST_THRESHOLD) * GREATEST_THRESHOLD / 2; k += BASE) {
            rest /= BASE - LEAST_THRESHOLD;
        }
        return k + (int) ((BASE - LEAST_THRESHOLD + 1) * rest / (rest + SKEW));
    }
}
