package dev.sinter.ir.text;

import dev.sinter.wasm.type.ValueType;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;

/** Scalar constants as text that gives back the same bits. A 32-bit value's bits are sign-extended. */
public final class Literals {
    private static final String INFINITY = "inf";
    private static final String NAN = "nan";
    private static final String NAN_WITH_PAYLOAD = "nan:0x";

    private Literals() {}

    /** Where the parts of a float lie in its bits. */
    private record FloatLayout(long sign, long exponent, long payload) {
        static final FloatLayout SINGLE = new FloatLayout(0xffff_ffff_8000_0000L, 0x7f80_0000L, (1L << 23) - 1);
        static final FloatLayout DOUBLE = new FloatLayout(Long.MIN_VALUE, 0x7ff0_0000_0000_0000L, (1L << 52) - 1);

        static FloatLayout of(int type) {
            return type == ValueType.F32 ? SINGLE : DOUBLE;
        }

        long canonicalPayload() {
            return (payload >>> 1) + 1;
        }
    }

    public static String print(int type, long bits) {
        if (type == ValueType.I32 || type == ValueType.I64) {
            return Long.toString(bits);
        }
        FloatLayout layout = FloatLayout.of(type);
        if ((bits & layout.exponent()) != layout.exponent()) {
            return type == ValueType.F32
                    ? Float.toString(Float.intBitsToFloat((int) bits))
                    : Double.toString(Double.longBitsToDouble(bits));
        }
        String sign = bits < 0 ? "-" : "";
        long payload = bits & layout.payload();
        if (payload == 0) {
            return sign + INFINITY;
        }
        return sign + (payload == layout.canonicalPayload() ? NAN : NAN_WITH_PAYLOAD + Long.toHexString(payload));
    }

    /**
     * The bits of a literal. An integer is decimal or hexadecimal, and signed or unsigned.
     *
     * @throws NumberFormatException if the text is no value of the type
     */
    public static long parse(int type, String text) {
        boolean negative = text.startsWith("-");
        String magnitude = negative || text.startsWith("+") ? text.substring(1) : text;
        if (type == ValueType.I32 || type == ValueType.I64) {
            return parseInteger(type == ValueType.I32 ? Integer.SIZE : Long.SIZE, negative, magnitude);
        }
        return parseMagnitude(type, magnitude)
                | (negative ? FloatLayout.of(type).sign() : 0);
    }

    private static long parseInteger(int width, boolean negative, String digits) {
        long magnitude = digits.startsWith("0x")
                ? Long.parseUnsignedLong(digits.substring(2), 16)
                : Long.parseUnsignedLong(digits);
        int spare = Long.SIZE - width;
        if (Long.compareUnsigned(magnitude, negative ? Long.MIN_VALUE >>> spare : -1L >>> spare) > 0) {
            throw new NumberFormatException(digits);
        }
        return (negative ? -magnitude : magnitude) << spare >> spare;
    }

    private static long parseMagnitude(int type, String text) {
        FloatLayout layout = FloatLayout.of(type);
        if (text.equals(INFINITY)) {
            return layout.exponent();
        }
        if (text.equals(NAN)) {
            return layout.exponent() | layout.canonicalPayload();
        }
        if (text.startsWith(NAN_WITH_PAYLOAD)) {
            long payload = Long.parseUnsignedLong(text.substring(NAN_WITH_PAYLOAD.length()), 16);
            if (payload <= 0 || payload > layout.payload()) {
                throw new NumberFormatException(text);
            }
            return layout.exponent() | payload;
        }
        long bits = type == ValueType.F32
                ? Float.floatToRawIntBits(Float.parseFloat(text))
                : Double.doubleToRawLongBits(Double.parseDouble(text));
        if (bits < 0 || bits >= layout.exponent()) {
            throw new NumberFormatException(text);
        }
        return bits;
    }

    /** A vector as one number of 32 hexadecimal digits, so that its first lane stands last. */
    static String printVector(long low, long high) {
        return "0x" + HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }

    static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    /** Text in quotes, where a backslash stands before a quote, a backslash, or two hexadecimal digits. */
    static String quote(String text) {
        return quote(text, Character.MAX_VALUE);
    }

    static String quote(byte[] bytes) {
        return quote(new String(bytes, StandardCharsets.ISO_8859_1), '~');
    }

    private static String quote(String text, char lastPlain) {
        StringBuilder out = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == 0x7f || c > lastPlain) {
                out.append('\\').append(HexFormat.of().toHexDigits((byte) c));
            } else {
                out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return out.append('"').toString();
    }
}
