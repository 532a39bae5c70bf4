package dev.sinter.ir.text;

import org.jspecify.annotations.Nullable;

/**
 * A piece of text and where it starts.
 *
 * @param text for a {@link Kind#LABEL}, its digits if it has no name, and otherwise the name, {@code #} and any digits;
 *     for a {@link Kind#STRING}, one character for each of its bytes
 */
record Token(Kind kind, String text, int line, int column) {
    enum Kind {
        /** A keyword, an opcode, a block's name, a number or a punctuation mark. */
        WORD,
        VALUE,
        LABEL,
        STRING,
        LINE_END,
        FILE_END
    }

    /** The name that a label gives to what it declares. */
    @Nullable
    String name() {
        int mark = text.lastIndexOf('#');
        return mark < 0 ? null : text.substring(0, mark);
    }

    boolean is(String word) {
        return kind == Kind.WORD && text.equals(word);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case WORD, VALUE -> "'" + text + "'";
            case LABEL -> "'@" + (text.endsWith("#") ? name() : text) + "'";
            case STRING -> "a string";
            case LINE_END -> "the end of the line";
            case FILE_END -> "the end of the file";
        };
    }
}
