package dev.sinter.wasm.sourcemap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/** Splits JSON into the members of an object or the elements of an array, which are checked and stay as text. */
final class JsonReader {
    private static final int END = -1;
    private static final Pattern LITERAL = Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private final Slice text;
    private int position;

    JsonReader(Slice text) {
        this.text = text;
        this.position = text.start();
    }

    /** The values of the object that is all of the text, by their keys. */
    Map<String, Slice> members() {
        Map<String, Slice> members = new HashMap<>();
        expect('{');
        for (boolean isFirst = true; !accept('}'); isFirst = false) {
            if (!isFirst) {
                expect(',');
            }
            members.put(key(), value());
        }
        if (peek() != END) {
            throw error("there is more after the object");
        }
        return members;
    }

    int countElements() {
        int count = 0;
        for (expect('['); !accept(']'); count++) {
            if (count > 0) {
                expect(',');
            }
            value();
        }
        return count;
    }

    String string() {
        expect('"');
        ByteWriter bytes = new ByteWriter();
        for (int unit = next(); unit != '"'; unit = next()) {
            if (unit < ' ') {
                throw error("a string does not end");
            } else if (unit == '\\') {
                bytes.bytes(Slice.of(String.valueOf(escaped()).getBytes(UTF_8)));
            } else {
                bytes.u8(unit);
            }
        }
        return new String(bytes.toArray(), UTF_8);
    }

    private char escaped() {
        int letter = next();
        int simple = "\"\\/bfnrt".indexOf(letter);
        if (simple >= 0) {
            return "\"\\/\b\f\n\r\t".charAt(simple);
        }
        int code = 0;
        for (int i = 0; i < 4; i++) {
            int digit = next();
            if (letter != 'u' || !HexFormat.isHexDigit(digit)) {
                throw error("a string has a malformed escape");
            }
            code = code << 4 | HexFormat.fromHexDigit(digit);
        }
        return (char) code;
    }

    private String key() {
        String key = string();
        expect(':');
        return key;
    }

    private Slice value() {
        peek();
        int start = position;
        // What ends each array or object that is open.
        IntArrayList open = new IntArrayList();
        do {
            if (!open.isEmpty() && open.topInt() == '}') {
                key();
            }
            int closer = accept('[') ? ']' : accept('{') ? '}' : END;
            if (closer == END) {
                skipScalar();
            } else if (!accept(closer)) {
                open.add(closer);
                continue;
            }
            while (!open.isEmpty() && !accept(',')) {
                expect(open.popInt());
            }
        } while (!open.isEmpty());
        return new Slice(text.source(), start, position);
    }

    private void skipScalar() {
        if (peek() == '"') {
            string();
            return;
        }
        int start = position;
        while (current() > ' ' && ",]}".indexOf(current()) < 0) {
            position++;
        }
        if (!LITERAL.matcher(new String(text.source().bytes(), start, position - start, UTF_8))
                .matches()) {
            position = start;
            throw error("expected a value");
        }
    }

    private int current() {
        return position < text.end() ? text.source().bytes()[position] & 0xff : END;
    }

    private int next() {
        int unit = current();
        position += unit == END ? 0 : 1;
        return unit;
    }

    /** Passes over white space. */
    private int peek() {
        while (" \t\r\n".indexOf(current()) >= 0) {
            position++;
        }
        return current();
    }

    private boolean accept(int unit) {
        boolean isThere = peek() == unit;
        position += isThere ? 1 : 0;
        return isThere;
    }

    private void expect(int unit) {
        if (!accept(unit)) {
            throw error("expected '" + (char) unit + "'");
        }
    }

    private InputException error(String cause) {
        return SourceMap.malformed(text.source(), position, cause);
    }
}
