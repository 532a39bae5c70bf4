package dev.sinter.ir.text;

import dev.sinter.ir.text.Token.Kind;
import dev.sinter.wasm.io.InputException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;

/** Cuts text into tokens. Comments and blank lines leave none, and every other line ends in a {@link Kind#LINE_END}. */
final class Lexer {
    private static final String PUNCTUATION = "(){}[],:=|";

    private final String file;
    private final List<Token> tokens = new ArrayList<>();
    private String line = "";
    private int lineNumber;
    private int position;

    private Lexer(String file) {
        this.file = file;
    }

    static List<Token> tokens(String file, String text) {
        Lexer lexer = new Lexer(file);
        text.lines().forEachOrdered(lexer::readLine);
        lexer.tokens.add(new Token(Kind.FILE_END, "", lexer.lineNumber + 1, 1));
        return lexer.tokens;
    }

    static InputException error(String file, int line, int column, String cause) {
        return new InputException(file + ":" + line + ":" + column + ": " + cause);
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    static boolean isNamePart(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '.' || c == '$';
    }

    private void readLine(String text) {
        line = text;
        lineNumber++;
        position = 0;
        int before = tokens.size();
        for (skip(Character::isWhitespace); position < line.length() && !take(";"); skip(Character::isWhitespace)) {
            tokens.add(token());
        }
        if (tokens.size() > before) {
            tokens.add(new Token(Kind.LINE_END, "", lineNumber, position + 1));
        }
    }

    private Token token() {
        int column = position + 1;
        if (take("@")) {
            return new Token(Kind.LABEL, label(), lineNumber, column);
        }
        if (take("%")) {
            return new Token(Kind.VALUE, "%" + name(), lineNumber, column);
        }
        if (take("\"")) {
            return new Token(Kind.STRING, string().toString(StandardCharsets.ISO_8859_1), lineNumber, column);
        }
        return new Token(Kind.WORD, word(), lineNumber, column);
    }

    private String label() {
        String digits = skip(Lexer::isDigit);
        if (!digits.isEmpty()) {
            return digits;
        }
        String name = take("\"") ? string().toString(StandardCharsets.UTF_8) : name();
        return name + "#" + (take("#") ? skip(Lexer::isDigit) : "");
    }

    private String name() {
        String name = skip(Lexer::isNamePart);
        if (name.isEmpty()) {
            throw error("expected a name");
        }
        return name;
    }

    private String word() {
        int start = position;
        if (take("->") || take("=>")) {
            return line.substring(start, position);
        }
        if (PUNCTUATION.indexOf(line.charAt(start)) >= 0) {
            return line.substring(start, ++position);
        }
        String word = skip(c -> isNamePart(c) || c == '-' || c == '+');
        if (word.isEmpty()) {
            throw error("unexpected character '" + Character.toString(line.codePointAt(start)) + "'");
        }
        return word.endsWith("nan") && take(":0x") ? word + ":0x" + skip(Lexer::isNamePart) : word;
    }

    private ByteArrayOutputStream string() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (true) {
            bytes.writeBytes(skip(c -> c != '"' && c != '\\').getBytes(StandardCharsets.UTF_8));
            if (take("\"")) {
                return bytes;
            }
            if (!take("\\")) {
                throw error("the string does not end on its line");
            }
            bytes.write(escaped());
        }
    }

    private int escaped() {
        if (take("\"") || take("\\")) {
            return line.charAt(position - 1);
        }
        if (position + 2 > line.length()
                || !HexFormat.isHexDigit(line.charAt(position))
                || !HexFormat.isHexDigit(line.charAt(position + 1))) {
            throw error("expected a quote, a backslash or two hexadecimal digits after the backslash");
        }
        position += 2;
        return HexFormat.fromHexDigits(line, position - 2, position);
    }

    private boolean take(String text) {
        boolean found = line.startsWith(text, position);
        position += found ? text.length() : 0;
        return found;
    }

    private String skip(IntPredicate accepted) {
        int start = position;
        while (position < line.length() && accepted.test(line.charAt(position))) {
            position++;
        }
        return line.substring(start, position);
    }

    private InputException error(String cause) {
        return error(file, lineNumber, position + 1, cause);
    }
}
