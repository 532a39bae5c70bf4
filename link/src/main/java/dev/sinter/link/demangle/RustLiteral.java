package dev.sinter.link.demangle;

import java.util.HexFormat;

/** The value of a constant generic argument in a Rust v0 symbol: an integer, a truth value or a character. */
final class RustLiteral {
    private static final String INTEGER_TYPES = "aslxnihtmyoj";
    private static final int LONG_DIGITS = 16;
    private static final int CHARACTER_DIGITS = 6;

    private RustLiteral() {}

    static String text(Cursor in) {
        char type = in.next();
        if (type == 'p') {
            return "_";
        }
        if (INTEGER_TYPES.indexOf(type) >= 0) {
            String sign = in.take('n') ? "-" : "";
            String digits = hexDigits(in);
            boolean isWide = digits.length() > LONG_DIGITS;
            return sign + (isWide ? "0x" + digits : Long.toUnsignedString(HexFormat.fromHexDigitsToLong(digits)));
        }
        String digits = hexDigits(in);
        if (type == 'b' && (digits.equals("0") || digits.equals("1"))) {
            return Boolean.toString(digits.equals("1"));
        }
        Unreadable.unless(type == 'c' && digits.length() <= CHARACTER_DIGITS);
        return "'" + escaped(HexFormat.fromHexDigits(digits)) + "'";
    }

    private static String hexDigits(Cursor in) {
        int start = in.position();
        if (!in.take('0')) {
            do {
                Unreadable.unless("0123456789abcdef".indexOf(in.next()) >= 0);
            } while (in.peek() != '_');
        }
        String digits = in.since(start);
        in.expect('_');
        return digits;
    }

    private static String escaped(int character) {
        return switch (character) {
            case '\t' -> "\\t";
            case '\r' -> "\\r";
            case '\n' -> "\\n";
            case '\\' -> "\\\\";
            case '\'' -> "\\'";
            default ->
                character >= ' ' && character <= '~'
                        ? Character.toString(character)
                        : "\\u{" + Integer.toHexString(character) + "}";
        };
    }
}
