package dev.sinter.link.demangle;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses C++ types. All but the built-in ones, and substitutions themselves, can be substituted later. */
final class TypeParser {
    private final Cursor in;
    private final ItaniumParser parser;

    TypeParser(Cursor in, ItaniumParser parser) {
        this.in = in;
        this.parser = parser;
    }

    Node type() {
        parser.budget().enter();
        Node type = builtIn();
        if (type == null) {
            type = in.peek() == 'S' && in.peek(1) != 't' ? substituted() : parser.remember(derived());
        }
        parser.budget().leave();
        return type;
    }

    private @Nullable Node builtIn() {
        boolean isExtended = in.peek() == 'D';
        String name = isExtended ? extendedName(in.peek(1)) : basicName(in.peek());
        if (name != null) {
            in.moveTo(in.position() + (isExtended ? 2 : 1));
            return new Node.Word(name);
        }
        if (in.take("DF16b")) {
            return new Node.Word("std::bfloat16_t");
        }
        if (in.take("DF")) {
            return Node.of("_Float", parser.names().ordinal());
        }
        if (isExtended && in.isOneOf(1, "BU")) {
            String sign = in.text(2).equals("DU") ? "unsigned " : "";
            return Node.of(sign, "_BitInt", Node.parenthesized(dimension()));
        }
        if (isExtended && in.isOneOf(1, "kK")) {
            String placeholder = in.text(2).equals("Dk") ? " auto" : " decltype(auto)";
            return Node.of(parser.names().name(null), placeholder);
        }
        return null;
    }

    private static @Nullable String basicName(char code) {
        return switch (code) {
            case 'v' -> "void";
            case 'w' -> "wchar_t";
            case 'b' -> "bool";
            case 'c' -> "char";
            case 'a' -> "signed char";
            case 'h' -> "unsigned char";
            case 's' -> "short";
            case 't' -> "unsigned short";
            case 'i' -> "int";
            case 'j' -> "unsigned int";
            case 'l' -> "long";
            case 'm' -> "unsigned long";
            case 'x' -> "long long";
            case 'y' -> "unsigned long long";
            case 'n' -> "__int128";
            case 'o' -> "unsigned __int128";
            case 'f' -> "float";
            case 'd' -> "double";
            case 'e' -> "long double";
            case 'g' -> "__float128";
            case 'z' -> "...";
            default -> null;
        };
    }

    private static @Nullable String extendedName(char code) {
        return switch (code) {
            case 'f' -> "decimal32";
            case 'd' -> "decimal64";
            case 'e' -> "decimal128";
            case 'h' -> "half";
            case 'u' -> "char8_t";
            case 's' -> "char16_t";
            case 'i' -> "char32_t";
            case 'a' -> "auto";
            case 'c' -> "decltype(auto)";
            case 'n' -> "std::nullptr_t";
            default -> null;
        };
    }

    private Node substituted() {
        int start = in.position();
        Node substitute = parser.substitution();
        if (NameParser.isModule(substitute)) {
            in.moveTo(start);
            return parser.remember(parser.names().name(null));
        }
        return hasOwnArguments() ? parser.remember(parser.names().withArguments(substitute, null)) : substitute;
    }

    private boolean hasOwnArguments() {
        return in.peek() == 'I' && !parser.templates().isInConversionType();
    }

    private Node derived() {
        if (isFunctionNext()) {
            return function();
        }
        if (in.isOneOf(0, "rVKU")) {
            return qualified();
        }
        if (in.peek() == 'T') {
            return in.isOneOf(1, "sue") ? elaborated() : parameter();
        }
        if (in.peek() == 'D') {
            return in.take("Dp") ? new Node.Expansion(type()) : in.take("Dv") ? vector() : decltype();
        }
        if (!in.isOneOf(0, "PROMACGu")) {
            return parser.names().name(null);
        }
        return switch (in.next()) {
            case 'P' -> new Declarator.Pointer(type(), null, "*");
            case 'R' -> new Declarator.Pointer(type(), null, "&");
            case 'O' -> new Declarator.Pointer(type(), null, "&&");
            case 'M' -> {
                Node owner = type();
                yield new Declarator.Pointer(type(), owner, "::*");
            }
            case 'A' -> {
                Node length = dimension();
                yield new Declarator.Array(type(), length);
            }
            case 'C' -> Node.of(type(), " complex");
            case 'G' -> Node.of(type(), " imaginary");
            default -> vendorType();
        };
    }

    /** A number, an expression or nothing, and then an underscore. */
    private Node dimension() {
        if (Cursor.isDigit(in.peek()) || in.peek() == '_') {
            return new Node.Word(parser.names().ordinal());
        }
        Node expression = parser.expressions().expression();
        in.expect('_');
        return expression;
    }

    private Node vector() {
        Node length = dimension();
        return Node.of(type(), " vector[", length, "]");
    }

    private Node vendorType() {
        Node name = new Node.Word(parser.names().identifier());
        if (!in.take('I')) {
            return name;
        }
        Node operand = type();
        in.expect('E');
        return Node.of(name, "(", operand, ")");
    }

    private Node elaborated() {
        String keyword = in.take("Ts") ? "struct " : in.text(2).equals("Tu") ? "union " : "enum ";
        return Node.of(keyword, parser.names().name(null));
    }

    private Node parameter() {
        Node parameter = parser.templates().parameter();
        return hasOwnArguments() ? parser.names().withArguments(parser.remember(parameter), null) : parameter;
    }

    Node decltype() {
        Unreadable.unless(in.take("Dt") || in.take("DT"));
        Node expression = parser.expressions().expression();
        in.expect('E');
        return Node.of("decltype", Node.parenthesized(expression));
    }

    /** Reads any of restrict, volatile and const, and spells them in the order of the source. */
    String qualifiers() {
        String restrict = in.take('r') ? " restrict" : "";
        String volatility = in.take('V') ? " volatile" : "";
        return (in.take('K') ? " const" : "") + volatility + restrict;
    }

    private Node qualified() {
        if (!in.take('U')) {
            String qualifiers = qualifiers();
            return qualifiers.isEmpty() ? type() : new Declarator.Qualified(type(), qualifiers);
        }
        String extension = parser.names().identifier();
        Node arguments = in.peek() == 'I' ? parser.templates().arguments(false) : Node.Word.EMPTY;
        parser.budget().enter();
        Node base = qualified();
        parser.budget().leave();
        return Node.of(base, " ", extension, arguments);
    }

    private boolean isFunctionNext() {
        int start = in.position();
        qualifiers();
        boolean found = in.peek() == 'F' || (in.peek() == 'D' && in.isOneOf(1, "oOwx"));
        in.moveTo(start);
        return found;
    }

    private Node function() {
        String qualifiers = qualifiers();
        Node exceptions = exceptionSpecification();
        // Neither transaction safety nor C linkage is shown.
        in.take("Dx");
        in.expect('F');
        in.take('Y');
        Node result = type();
        List<Node> parameters = new ArrayList<>();
        while (in.peek() != 'E' && !(in.isOneOf(0, "RO") && in.peek(1) == 'E')) {
            if (!in.take('v')) {
                parameters.add(type());
            }
        }
        String reference = referenceQualifier();
        in.expect('E');
        return new Declarator.Function(
                result, Node.parenthesized(parameters), Node.of(qualifiers, reference, exceptions));
    }

    String referenceQualifier() {
        return in.take('R') ? " &" : in.take('O') ? " &&" : "";
    }

    private Node exceptionSpecification() {
        if (in.take("Do")) {
            return Node.of(" noexcept");
        }
        if (in.take("DO")) {
            Node condition = parser.expressions().expression();
            in.expect('E');
            return Node.of(" noexcept", Node.parenthesized(condition));
        }
        return in.take("Dw") ? Node.of(" throw", Node.parenthesized(typesUntil('E'))) : Node.Word.EMPTY;
    }

    List<Node> typesUntil(char end) {
        List<Node> types = new ArrayList<>();
        while (!in.take(end)) {
            types.add(type());
        }
        return types;
    }
}
