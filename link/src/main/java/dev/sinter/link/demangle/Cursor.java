package dev.sinter.link.demangle;

import java.nio.charset.StandardCharsets;

/** A position in a symbol. It counts bytes of UTF-8, as the lengths in a symbol do. */
final class Cursor {
    private static final char END = 0;

    /** Back references make a parser read some bytes many times; this bounds the sum. */
    private static final int MAX_BYTES_READ = 1 << 24;

    private final byte[] bytes;
    private int position;
    private int lastJumpTarget;
    private long bytesRead;

    Cursor(String symbol) {
        bytes = symbol.getBytes(StandardCharsets.UTF_8);
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isUpper(char c) {
        return c >= 'A' && c <= 'Z';
    }

    static boolean isLower(char c) {
        return c >= 'a' && c <= 'z';
    }

    int position() {
        return position;
    }

    void moveTo(int target) {
        bytesRead += position - lastJumpTarget;
        Unreadable.unless(bytesRead <= MAX_BYTES_READ);
        lastJumpTarget = target;
        position = target;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    char peek() {
        return peek(0);
    }

    char peek(int ahead) {
        return ahead < bytes.length - position ? (char) (bytes[position + ahead] & 0xff) : END;
    }

    boolean isOneOf(int ahead, String choices) {
        return choices.indexOf(peek(ahead)) >= 0;
    }

    char next() {
        Unreadable.unless(hasMore());
        return (char) (bytes[position++] & 0xff);
    }

    /** Moves past this character if it is next. */
    boolean take(char expected) {
        boolean found = peek() == expected;
        position += found ? 1 : 0;
        return found;
    }

    boolean take(String expected) {
        for (int i = 0; i < expected.length(); i++) {
            if (peek(i) != expected.charAt(i)) {
                return false;
            }
        }
        position += expected.length();
        return true;
    }

    void expect(char expected) {
        Unreadable.unless(take(expected));
    }

    /** The run of decimal digits here, which may be empty. */
    String digits() {
        int start = position;
        while (isDigit(peek())) {
            position++;
        }
        return since(start);
    }

    /** A decimal length or index. */
    int number() {
        Unreadable.unless(isDigit(peek()));
        int value = 0;
        while (isDigit(peek())) {
            Unreadable.unless(value < Integer.MAX_VALUE / 10);
            value = 10 * value + next() - '0';
        }
        return value;
    }

    String text(int length) {
        Unreadable.unless(length <= bytes.length - position);
        position += length;
        return since(position - length);
    }

    String rest() {
        return text(bytes.length - position);
    }

    String since(int start) {
        return new String(bytes, start, position - start, StandardCharsets.UTF_8);
    }
}
