package dev.sinter.rules.syntax;

import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads the S-expressions of a file. A comment runs from a semicolon to the end of its line. */
final class SyntaxReader {
    private static final int MAX_FILE_SIZE = 16 << 20;
    private static final int MAX_DEPTH = 64;

    /** Reading a number takes quadratic time. */
    private static final int MAX_ATOM_LENGTH = 1024;

    private static final String BYTE_ORDER_MARK = "\ufeff";

    private final String file;
    private final String text;
    private int offset;
    private int line = 1;
    private int lineStart;

    private SyntaxReader(Source source) {
        file = source.name();
        text = new String(source.bytes(), StandardCharsets.UTF_8);
        offset = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
        lineStart = offset;
    }

    static List<Syntax> read(Source source) {
        if (source.bytes().length > MAX_FILE_SIZE) {
            throw new InputException(source.name() + " is too large for a rule file: the limit is 16 MiB", "split it");
        }
        SyntaxReader reader = new SyntaxReader(source);
        List<Syntax> forms = new ArrayList<>();
        while (reader.skipToToken()) {
            forms.add(reader.next(0));
        }
        return forms;
    }

    private Syntax next(int depth) {
        Position start = position();
        char first = text.charAt(offset);
        if (first == '(') {
            return form(start, depth);
        }
        if (first == ')') {
            throw start.error("this ')' closes nothing", "remove it, or add the '(' that it belongs to");
        }
        int from = offset;
        while (offset < text.length() && isInAtom(text.charAt(offset))) {
            offset++;
        }
        if (offset == from) {
            throw start.error(
                    "unexpected character U+%04X".formatted(text.codePointAt(offset)),
                    "save the file as UTF-8, and use only ASCII outside comments");
        }
        if (offset - from > MAX_ATOM_LENGTH) {
            throw start.error("this word has more than " + MAX_ATOM_LENGTH + " characters", "shorten it");
        }
        return new Atom(text.substring(from, offset), start);
    }

    private Form form(Position start, int depth) {
        if (depth == MAX_DEPTH) {
            throw start.error("parentheses nest more than " + MAX_DEPTH + " deep", "look for a missing ')' above");
        }
        offset++;
        List<Syntax> items = new ArrayList<>();
        while (skipToToken()) {
            if (text.charAt(offset) == ')') {
                offset++;
                return Form.of(items, start);
            }
            items.add(next(depth + 1));
        }
        throw start.error("this '(' is never closed", "add the missing ')'");
    }

    /** Skips blanks and comments, and tells whether anything follows them. */
    private boolean skipToToken() {
        boolean inComment = false;
        for (; offset < text.length(); offset++) {
            char c = text.charAt(offset);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", offset + 1))) {
                inComment = false;
                line++;
                lineStart = offset + 1;
            } else if (c == ';') {
                inComment = true;
            } else if (!inComment && !Character.isWhitespace(c)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInAtom(char c) {
        return c > ' ' && c <= '~' && c != '(' && c != ')' && c != ';';
    }

    private Position position() {
        return new Position(file, line, offset - lineStart + 1);
    }
}
