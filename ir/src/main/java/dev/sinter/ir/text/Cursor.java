package dev.sinter.ir.text;

import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.text.Token.Kind;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A position among a file's tokens, with the labels that the file declares. It reads what all the parsers share. */
final class Cursor {
    private static final int[] VALUE_TYPES = {
        ValueType.I32,
        ValueType.I64,
        ValueType.F32,
        ValueType.F64,
        ValueType.V128,
        ValueType.FUNCREF,
        ValueType.EXTERNREF,
        ValueType.EXNREF
    };

    private final String file;
    private final List<Token> tokens;
    private final Map<IndexSpace, Map<String, Integer>> labels = new EnumMap<>(IndexSpace.class);
    private int position;

    Cursor(String file, String text) {
        this.file = file;
        tokens = Lexer.tokens(file, text);
    }

    int position() {
        return position;
    }

    void moveTo(int newPosition) {
        position = newPosition;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(position + ahead, tokens.size() - 1));
    }

    boolean at(Kind kind) {
        return peek().kind() == kind;
    }

    boolean take(String word) {
        boolean found = peek().is(word);
        position += found ? 1 : 0;
        return found;
    }

    void expect(String word) {
        if (!take(word)) {
            throw expected("'" + word + "'");
        }
    }

    Token expect(Kind kind, String description) {
        if (!at(kind)) {
            throw expected(description);
        }
        return tokens.get(position++);
    }

    void endLine() {
        expect(Kind.LINE_END, "the end of the line");
    }

    void skipLine() {
        while (!at(Kind.FILE_END) && !at(Kind.LINE_END)) {
            position++;
        }
        endLine();
    }

    /** Takes {@code name=} if it stands here. */
    boolean takeAttribute(String name) {
        boolean found = peek().is(name) && peek(1).is("=");
        position += found ? 2 : 0;
        return found;
    }

    void expectAttribute(String name) {
        if (!takeAttribute(name)) {
            throw expected("'" + name + "='");
        }
    }

    /** Items between brackets, with commas between them. */
    <T> List<T> list(String open, Supplier<T> item, String close) {
        expect(open);
        List<T> items = new ArrayList<>();
        if (!take(close)) {
            do {
                items.add(item.get());
            } while (take(","));
            expect(close);
        }
        return items;
    }

    Token value() {
        return expect(Kind.VALUE, "a value");
    }

    int valueType() {
        for (int type : VALUE_TYPES) {
            if (take(ValueType.text(type))) {
                return type;
            }
        }
        if (!atReferenceType()) {
            throw expected("a type");
        }
        expect("(");
        expect("ref");
        boolean isNullable = take("null");
        int type = ValueType.reference(heapType(), isNullable);
        expect(")");
        return type;
    }

    boolean atReferenceType() {
        return peek().is("(") && peek(1).is("ref");
    }

    /** An abstract type's name, or a type's index. */
    int heapType() {
        for (int type = HeapType.EXCEPTION; HeapType.isAbstract(type); type++) {
            if (take(HeapType.text(type))) {
                return type;
            }
        }
        if (!at(Kind.WORD) || !Lexer.isDigit(peek().text().charAt(0))) {
            throw expected("a heap type, such as 'func' or the index of a type");
        }
        return numberBelow(count(IndexSpace.TYPE));
    }

    int count(IndexSpace space) {
        return labels.getOrDefault(space, Map.of()).size();
    }

    /** Whether the file has a word. */
    boolean mentions(String word) {
        return tokens.stream().anyMatch(token -> token.is(word));
    }

    /** A constant of an enumeration, in lower case. */
    <T extends Enum<T>> T oneOf(T[] choices, String description) {
        for (T choice : choices) {
            if (take(Literals.word(choice))) {
                return choice;
            }
        }
        throw expected(description);
    }

    long literal(int type) {
        String description = "a number of type " + ValueType.text(type);
        Token token = expect(Kind.WORD, description);
        try {
            return Literals.parse(type, token.text());
        } catch (NumberFormatException _) {
            throw error(token, "expected " + description + ", but found " + token);
        }
    }

    int numberBelow(int bound) {
        Token token = peek();
        long number = literal(ValueType.I64);
        if (number < 0 || number >= bound) {
            throw error(token, "expected a number from 0 to " + (bound - 1) + ", but found " + token);
        }
        return (int) number;
    }

    byte[] bytes() {
        return expect(Kind.STRING, "a string").text().getBytes(StandardCharsets.ISO_8859_1);
    }

    String string() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    Token label(IndexSpace space) {
        return expect(Kind.LABEL, "the @name of a " + space.keyword());
    }

    /** Gives the label here the next index of its space. */
    void declare(IndexSpace space) {
        Token label = label(space);
        Map<String, Integer> declared = labels.computeIfAbsent(space, _ -> new HashMap<>());
        if (declared.putIfAbsent(label.text(), declared.size()) != null) {
            throw error(label, space.keyword() + " " + label + " is declared twice");
        }
    }

    int index(IndexSpace space) {
        Token label = label(space);
        Integer index = labels.getOrDefault(space, Map.of()).get(label.text());
        if (index == null) {
            throw error(label, space.keyword() + " " + label + " is not declared");
        }
        return index;
    }

    InputException expected(String description) {
        return error(peek(), "expected " + description + ", but found " + peek());
    }

    InputException error(Token place, String cause) {
        return Lexer.error(file, place.line(), place.column(), cause);
    }
}
