package dev.sinter.elf.header;

import java.nio.charset.StandardCharsets;

/** Names from users' programs as C that means nothing but text. */
public final class CText {
    private CText() {}

    /** A string literal of the text's UTF-8. It is also safe within a comment. */
    public static String literal(String text) {
        StringBuilder out = new StringBuilder("\"");
        char previous = 0;
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            char c = (char) Byte.toUnsignedInt(unit);
            boolean isCommentMark = (c == '/' && previous == '*') || (c == '*' && previous == '/');
            // A question mark could start a trigraph. An octal escape, unlike a hexadecimal one, has a fixed length.
            if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' || isCommentMark) {
                out.append('\\').append(c >> 6).append(c >> 3 & 7).append(c & 7);
            } else {
                out.append(c);
            }
            previous = c;
        }
        return out.append('"').toString();
    }

    /** The text with an underscore for each character that an identifier cannot hold. */
    static String word(String text) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            char c = text.charAt(i);
            out.append(isLetter(c) || (c >= '0' && c <= '9') ? c : '_');
        }
        return out.toString();
    }

    static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }
}
