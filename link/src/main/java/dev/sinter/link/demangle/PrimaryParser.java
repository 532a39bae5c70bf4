package dev.sinter.link.demangle;

import java.util.HexFormat;

/** Parses the leaves of expressions: literals, parameters, and names that depend on template arguments. */
final class PrimaryParser {
    private final Cursor in;
    private final ItaniumParser parser;

    PrimaryParser(Cursor in, ItaniumParser parser) {
        this.in = in;
        this.parser = parser;
    }

    /** The scope is {@code ::} if the expression asked for the global one. */
    Node primary(String scope) {
        if (in.take('L')) {
            Node literal = literal();
            in.expect('E');
            return literal;
        }
        if (in.peek() == 'T') {
            return parser.templates().parameter();
        }
        return in.take('f') ? functionParameter() : unresolvedName(scope);
    }

    private Node functionParameter() {
        if (in.take("pT")) {
            return Node.of("this");
        }
        if (in.take('L')) {
            in.number();
        }
        in.expect('p');
        parser.types().qualifiers();
        return Node.of("fp", parser.names().ordinal());
    }

    private Node literal() {
        if (in.take("_Z")) {
            return parser.encoding();
        }
        if (in.take("Dn")) {
            in.take('0');
            return Node.of("nullptr");
        }
        if (in.take("Ul")) {
            Node signature = parser.templates().lambdaSignature();
            parser.names().ordinal();
            return Node.of("[]", signature, "{...}");
        }
        if (in.peek() == 'A') {
            return Node.of("\"<", parser.types().type(), ">\"");
        }
        if (!in.isOneOf(0, "bfdijlmxy")) {
            return Node.of(Node.parenthesized(parser.types().type()), integer());
        }
        return Node.of(
                switch (in.next()) {
                    case 'b' -> truthValue();
                    case 'f' -> hexadecimal(Float.intBitsToFloat((int) bits(Float.BYTES))) + "f";
                    case 'd' -> hexadecimal(Double.longBitsToDouble(bits(Double.BYTES)));
                    case 'j' -> integer() + "u";
                    case 'l' -> integer() + "l";
                    case 'm' -> integer() + "ul";
                    case 'x' -> integer() + "ll";
                    case 'y' -> integer() + "ull";
                    default -> integer();
                });
    }

    private String truthValue() {
        Unreadable.unless(in.isOneOf(0, "01"));
        return Boolean.toString(in.next() == '1');
    }

    String signedDigits() {
        return in.take('n') ? "-" + in.digits() : in.digits();
    }

    private String integer() {
        Unreadable.unless(Cursor.isDigit(in.peek(in.peek() == 'n' ? 1 : 0)));
        return signedDigits();
    }

    private long bits(int bytes) {
        long bits = 0;
        for (int i = 0; i < 2 * bytes; i++) {
            Unreadable.unless(in.isOneOf(0, "0123456789abcdef"));
            bits = bits << 4 | HexFormat.fromHexDigit(in.next());
        }
        return bits;
    }

    /** As C's {@code %a} prints it. */
    private static String hexadecimal(double value) {
        if (!Double.isFinite(value)) {
            return (Double.doubleToRawLongBits(value) < 0 ? "-" : "") + (Double.isNaN(value) ? "nan" : "inf");
        }
        String text = Double.toHexString(value).replace(".0p", "p");
        return text.contains("p-") ? text : text.replace("p", "p+");
    }

    private Node unresolvedName(String scope) {
        if (!in.take("sr")) {
            return Node.of(scope, lastName());
        }
        boolean hasLevels = in.take('N') || Cursor.isDigit(in.peek());
        Node qualifier = Cursor.isDigit(in.peek()) ? Node.of(scope, simpleName()) : withArguments(unresolvedType());
        while (hasLevels && !in.take('E')) {
            qualifier = Node.of(qualifier, "::", simpleName());
        }
        return Node.of(qualifier, "::", lastName());
    }

    private Node lastName() {
        if (Cursor.isDigit(in.peek())) {
            return simpleName();
        }
        if (in.take("dn")) {
            return Node.of("~", Cursor.isDigit(in.peek()) ? simpleName() : unresolvedType());
        }
        in.take("on");
        return withArguments(parser.names().operatorName(null));
    }

    private Node simpleName() {
        return withArguments(parser.names().sourceName());
    }

    private Node withArguments(Node name) {
        return in.peek() == 'I' ? parser.names().withArguments(name, null) : name;
    }

    private Node unresolvedType() {
        return switch (in.peek()) {
            case 'T' -> parser.remember(parser.templates().parameter());
            case 'D' -> parser.remember(parser.types().decltype());
            default -> parser.substitution();
        };
    }
}
